/* What the grid, the plane and the network have in common. docs/spaces.md is their guide.
 *
 * An occupant is a small number, usually an agent's index. A space takes memory for every number up to the highest
 * that it has held, and a number may be used again once it has been removed.
 *
 * A function that takes a const space changes nothing, so several threads may call it at once, each with an arena of
 * its own. A function that fails has changed nothing, except that after a failed load a space can only be destroyed.
 * After a load, every result and its order are what they would have been without it. */
#pragma once

#include "concepts/spaces.h"

#include <muster/arena.h>
#include <muster/export.h>
#include <muster/problem.h>
#include <muster/vec2.h>
#include <stdint.h>

enum { SPACE_MAX_OCCUPANTS = 1 << 24 };

/* No occupant. It equals NOBODY. */
#define SPACE_NOBODY SIZE_MAX

typedef struct {
    size_t *items;
    size_t count;
} occupants_t;
