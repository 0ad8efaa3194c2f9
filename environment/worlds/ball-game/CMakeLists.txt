muster_concepts(ball_game_state ball-game-state.yaml USES ball_game_concepts)

muster_library(world_ball_game contests.c match.c metrics.c percepts.c periods.c running.c scene.c setup.c state.c
               world.c)
target_link_libraries(world_ball_game PUBLIC world_contract ball_game_playbook ball_game_state)
