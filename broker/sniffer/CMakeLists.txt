muster_library(sniffer filter.c transcript.c)
target_link_libraries(sniffer PUBLIC ontology)
