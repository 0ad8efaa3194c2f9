/* Loading a saved state. */
#pragma once

#include "environment/goal_game.h"

/* Copies a state that fits its type. One that this game could not be in is refused, and changes nothing. */
bool goal_game_load(goal_game_t *self, const goal_game_state_t *state, problem_t *problem);
