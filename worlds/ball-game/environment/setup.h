/* From a scenario to a match. */
#pragma once

#include "environment/match.h"

/* These have the contracts of include/muster/world.h. */
bool match_headcount(const world_setup_t *setup, const agent_entry_t *entry, int64_t *out, problem_t *problem);
match_t *match_new(const world_setup_t *setup, random_t *random, problem_t *problem);
bool match_configure(match_t *self, const world_setup_t *setup, problem_t *problem);
void match_destroy(match_t **self);
