muster_library(world_contract world.c)
target_link_libraries(world_contract PUBLIC broker)
