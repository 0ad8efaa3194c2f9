/* Whether a state is one that the crowd could have reached. */
#pragma once

#include "environment/flock.h"

bool flock_audit(const flock_t *self, problem_t *problem);

/* After a failure the crowd is fit only to be destroyed. */
bool flock_load(flock_t *self, const flock_state_t *state, problem_t *problem);
