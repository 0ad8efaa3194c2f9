/* The states in which a bot gets hold of a rock. Each steers for one tick, and returns the state that it is then in. */
#pragma once

#include "agents/player/situation.h"

/* Chooses the rock that it can have soonest. */
player_state_t find_rock(const situation_t *situation, gbots_steering_t *steering);

/* Travels to a rock that lies still, intercepts one that moves, and picks it up once it is within reach. */
player_state_t fetch_rock(const situation_t *situation, gbots_steering_t *steering);
