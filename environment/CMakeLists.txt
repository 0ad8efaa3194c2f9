muster_library(world_contract drawing.c world.c)
target_link_libraries(world_contract PUBLIC broker)

muster_library(production amend.c arrivals.c override.c places.c planned.c plugin.c prepare.c production.c script.c stored.c
               survey.c)
target_link_libraries(production PUBLIC world_contract PRIVATE link_concepts trace_recorder ${CMAKE_DL_LIBS})

muster_program(environment environment main.c)
target_link_libraries(environment PRIVATE production broker_server)
