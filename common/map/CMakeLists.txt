muster_library(common_map graph.c)
target_link_libraries(common_map PUBLIC common)
