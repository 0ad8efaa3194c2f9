/* Counts that a world's settings decide. */
#pragma once

#include "environment/scenario.h"

/* Gives each entry that is marked `fill`, and has no count, the places of its role and team that no other takes. */
bool fill_counts(arena_t *arena, const loaded_scenario_t *loaded, problem_t *problem);
