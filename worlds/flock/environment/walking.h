/* How the walkers move. */
#pragma once

#include "environment/flock.h"

/* Works out a walker's directions from the angles in the state. */
void flock_orient(flock_t *self, size_t walker);

void flock_steer(flock_t *self, size_t walker, flock_steering_t steering);

/* One tick. The walkers step one at a time, in an order drawn anew, and each stops where it would touch another. */
void flock_step(flock_t *self, world_call_t *call);
