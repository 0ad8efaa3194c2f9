/* The game's invariants. The checks use only the graph, and share no code with the rules. */
#pragma once

#include "environment/goal_game.h"

/* The invariants of a single state. Its lists have the right lengths, and may be wrong in any other way. */
bool goal_game_audit_state(const goal_game_t *self, const goal_game_state_t *state, problem_t *problem);

/* The same for the present state, and the limits on how far the last step moved the soldiers. */
bool goal_game_audit(const goal_game_t *self, problem_t *problem);
