/* Motion in straight lines from one impact to the next, so that no speed lets a body pass through another. */
#pragma once

#include "common/bodies/space.h"

/* `age` is how long ago the velocities were the true ones; it is negative if they will be. */
void sweep_drift(space_t *space, double seconds, double age);
