/* How the walkers move. */
#pragma once

#include "environment/crowd.h"

/* Works out a walker's directions from the angles in the state. */
void crowd_orient(crowd_t *self, size_t walker);

void crowd_steer(crowd_t *self, size_t walker, flock_steering_t steering);

/* One tick. The walkers step one at a time, in an order drawn anew, and each stops where it would touch another. */
void crowd_walk(crowd_t *self, world_call_t *call);
