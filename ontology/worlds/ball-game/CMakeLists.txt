muster_concepts(ball_game_concepts ball-game.yaml USES core_concepts)

muster_library(ball_game_playbook playbook.c proofreading.c rules.c)
target_link_libraries(ball_game_playbook PUBLIC ball_game_concepts common_definitions)
