/* The game's invariants. They are checked with the graph alone, and none of the code that keeps them. */
#pragma once

#include "environment/goal_game.h"

/* Those that hold of any one moment. `state` has the campaign's counts, and may be wrong in any other way. */
bool goal_game_audit_state(const goal_game_t *self, const goal_game_state_t *state, problem_t *problem);

/* Those, and the ones about how the last step moved the soldiers. */
bool goal_game_audit(const goal_game_t *self, problem_t *problem);
