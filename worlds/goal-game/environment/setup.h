/* Builds the world at tick 0 from the scenario. */
#pragma once

#include "environment/goal_game.h"

/* NULL, with the setting at fault, for a game that cannot be played. */
goal_game_t *goal_game_create(const world_setup_t *setup, random_t *random, problem_t *problem);

void goal_game_destroy(goal_game_t *self);
