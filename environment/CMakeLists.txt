muster_library(world_contract world.c)
target_link_libraries(world_contract PUBLIC broker)

muster_library(production override.c production.c script.c)
target_link_libraries(production PUBLIC world_contract)

add_subdirectory(worlds)
