platform_concepts(link_concepts link.yaml USES fault_concepts)
platform_concepts(control_concepts control.yaml USES scenario_concepts fault_concepts listing_concepts)

muster_library(broker_link folder.c link.c program.c usage.c)
target_link_libraries(broker_link PUBLIC ontology link_concepts control_concepts)
