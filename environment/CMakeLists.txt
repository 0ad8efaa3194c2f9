muster_library(world_contract drawing.c world.c)
target_link_libraries(world_contract PUBLIC broker)

muster_library(engine add.c engine.c event_values.c fill.c flags.c override.c plugin.c prepare.c programs.c scenario.c
               stored.c)
target_link_libraries(engine PUBLIC world_contract PRIVATE link_concepts trace_recorder ${CMAKE_DL_LIBS})

muster_program(environment environment main.c)
target_link_libraries(environment PRIVATE engine server_driver)
