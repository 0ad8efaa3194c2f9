/* Counts that a world's settings decide. */
#pragma once

#include "environment/script.h"

/* Gives each entry that is marked `fill`, and has no count, the places of its role and team that no other takes. */
bool places_fill(arena_t *arena, const script_t *script, problem_t *problem);
