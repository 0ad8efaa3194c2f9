muster_concepts(medic_memory medic-memory.yaml USES goal_game_concepts agenda_concepts)

muster_library(role_medic medic.c)
target_link_libraries(role_medic PUBLIC agent_runtime api_headers medic_memory)

muster_program(goal_game_medic goal-game/medic main.c)
target_link_libraries(goal_game_medic PRIVATE role_medic)
