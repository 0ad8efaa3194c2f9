muster_library(world_contract drawing.c drawing_spaces.c world.c)
target_link_libraries(world_contract PUBLIC broker PRIVATE toolkit_spaces)

muster_library(engine add.c engine.c event_values.c flags.c globals.c lane.c language.c library.c lookup.c open.c override.c players.c plugin.c
               programs.c readings.c scenario.c step.c stored.c)
target_link_libraries(engine PUBLIC world_contract agent_runtime PRIVATE trace_recorder ${CMAKE_DL_LIBS})

muster_program(environment environment in_process.c main.c prepare.c turn_watch.c)
target_link_libraries(environment PRIVATE engine server_driver)
