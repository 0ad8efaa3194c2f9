muster_concepts(goal_game_concepts goal-game.yaml USES core_concepts)
