muster_concepts(goal_game_concepts goal-game.yaml USES core_concepts)
muster_concepts(billiards_concepts billiards.yaml USES core_concepts)
add_subdirectory(billiards)
