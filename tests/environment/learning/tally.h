/* A world whose learners' results have a closed form. An "adder" adds its choice to its total in each tick, and has a
 * child for the choice SPAWN. A "pusher" adds its first number less its second. A "judge" cannot be learnt. The score
 * is the total, and each tick also earns TICK_REWARD. An observation is the total, the ticks played and, for a
 * pusher, 7. */
#pragma once

#include <muster/world.h>

enum { CHOICES = 4, SPAWN = 3, TICK_REWARD = 100, BOUND = 50 };

world_t tally_world(activation_t activation);
