/* Bodies that lean on each other. All their contacts are solved together, so one on two supports lies still. */
#pragma once

#include "common/bodies/space.h"

/* Records in `space->contacts` which bodies touch without an impact, and returns how many contacts that makes. */
size_t support_find(space_t *space);

/* Lets those contacts take up the acceleration of the last `seconds`. */
void support_solve(space_t *space, size_t count, double seconds);
