muster_concepts(specimen_concepts specimen.yaml)

foreach(name IN ITEMS bind codec conform envelope frame json respell vocabulary)
  muster_unit_test(${name} literal ontology specimen_concepts)
endforeach()
foreach(name IN ITEMS cursor skim)
  muster_unit_test(${name} garble literal ontology specimen_concepts)
endforeach()
muster_unit_test(describe literal world_registry)
