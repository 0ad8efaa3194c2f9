/* Builds the world at tick 0 from the settings. */
#pragma once

#include "environment/flock.h"

/* How many walkers cover the share of the floor that `utilisation` names: the nearest number, and at least one. */
bool flock_headcount(const world_setup_t *setup, const agent_entry_t *entry, int64_t *out, problem_t *problem);

flock_t *flock_create(const world_setup_t *setup, random_t *random, problem_t *problem);
bool flock_configure(flock_t *self, const world_setup_t *setup, problem_t *problem);
void flock_destroy(flock_t *self);
