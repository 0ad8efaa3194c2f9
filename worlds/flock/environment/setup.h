/* From settings to a crowd at tick 0. */
#pragma once

#include "environment/crowd.h"

/* How many walkers cover the share of the floor that `utilisation` names: the nearest number, and at least one. */
bool crowd_headcount(const world_setup_t *setup, const agent_entry_t *entry, int64_t *out, problem_t *problem);

crowd_t *crowd_new(const world_setup_t *setup, random_t *random, problem_t *problem);
bool crowd_configure(crowd_t *self, const world_setup_t *setup, problem_t *problem);
void crowd_destroy(crowd_t **self);
