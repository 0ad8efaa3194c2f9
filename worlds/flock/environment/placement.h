/* Where the walkers start, and how large they are. */
#pragma once

#include "environment/flock.h"

/* Discs in no pattern jam at about 0.84, and take ever longer to place on the way there. */
#define PLACEMENT_MAX_UTILISATION 0.75

/* The floor that one walker covers, on average. */
double placement_footprint(const flock_settings_t *settings);

/* Sizes the walkers, and puts them on the floor clear of each other. It gives up after a fixed number of tries, which
 * happens only where a few large discs share a tiny floor. */
bool placement_scatter(flock_t *self, random_t *random);
