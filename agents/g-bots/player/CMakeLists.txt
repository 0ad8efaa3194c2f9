muster_concepts(g_bots_player_memory player-memory.yaml USES g_bots_concepts)

muster_library(role_g_bots_player evasion.c fetching.c fsm.c outlook.c player.c throwing.c travel.c)
target_link_libraries(role_g_bots_player PUBLIC agent_runtime g_bots_rules g_bots_ballistics g_bots_player_memory)

muster_program(g_bots_player g-bots/player main.c)
target_link_libraries(g_bots_player PRIVATE role_g_bots_player)
