muster_library(common_fuzzy membership.c)
target_link_libraries(common_fuzzy PUBLIC common)
