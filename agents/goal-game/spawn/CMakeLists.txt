muster_concepts(spawn_memory spawn-memory.yaml USES goal_game_concepts)

muster_library(role_spawn spawn.c)
target_link_libraries(role_spawn PUBLIC agent_runtime spawn_memory)

muster_program(goal_game_spawn goal-game/spawn main.c)
target_link_libraries(goal_game_spawn PRIVATE role_spawn)
