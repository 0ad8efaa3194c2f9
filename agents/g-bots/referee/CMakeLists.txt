muster_concepts(g_bots_referee_memory referee-memory.yaml USES g_bots_concepts)

muster_library(role_g_bots_referee referee.c)
target_link_libraries(role_g_bots_referee PUBLIC agent_runtime g_bots_referee_memory)

muster_program(g_bots_referee g-bots/referee main.c)
target_link_libraries(g_bots_referee PRIVATE role_g_bots_referee)
