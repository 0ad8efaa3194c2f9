muster_concepts(goal_game_state goal-game-state.yaml USES goal_game_concepts)

muster_library(world_goal_game audit.c bodies.c care.c combat.c goals.c metrics.c percepts.c revival.c roster.c scene.c
               scenery.c setup.c sight.c state.c world.c)
target_link_libraries(world_goal_game PUBLIC world_contract common_map goal_game_concepts goal_game_state)
