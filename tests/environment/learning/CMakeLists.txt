platform_concepts(tally_concepts tally.yaml)
add_library(tally STATIC tally.c)
target_link_libraries(tally PUBLIC engine tally_concepts)
muster_unit_test(batch tally)
