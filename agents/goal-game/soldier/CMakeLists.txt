muster_concepts(soldier_memory soldier-memory.yaml USES goal_game_concepts agenda_concepts)

muster_library(role_soldier auction.c desires.c navigator.c soldier.c walking.c)
target_link_libraries(role_soldier PUBLIC agent_runtime common_map soldier_memory)

muster_program(goal_game_soldier goal-game/soldier main.c)
target_link_libraries(goal_game_soldier PRIVATE role_soldier)
