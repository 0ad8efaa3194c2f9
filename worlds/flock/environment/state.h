/* Checking and loading the state. */
#pragma once

#include "environment/flock.h"

bool flock_audit(const flock_t *self, problem_t *problem);

/* After a failure the world can only be destroyed. */
bool flock_load(flock_t *self, const flock_state_t *state, problem_t *problem);
