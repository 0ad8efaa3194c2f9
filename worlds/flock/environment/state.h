/* Whether a state is one that the crowd could have reached. */
#pragma once

#include "environment/crowd.h"

bool crowd_audit(const crowd_t *self, problem_t *problem);

/* After a failure the crowd is fit only to be destroyed. */
bool crowd_load(crowd_t *self, const crowd_state_t *state, problem_t *problem);
