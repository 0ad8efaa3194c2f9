/* Taking over a state, and judging one. */
#pragma once

#include "environment/match.h"

/* Gives a match that has its shirts an empty state of the right shape. */
void match_shape_state(match_t *self);

/* Copies the state of a match with the same players. Levels and counts follow the names of emotions and rules. */
void match_copy_state(match_t *self, const match_t *from);

bool match_load(match_t *self, const match_state_t *state, problem_t *problem);
bool match_audit(const match_t *self, problem_t *problem);
