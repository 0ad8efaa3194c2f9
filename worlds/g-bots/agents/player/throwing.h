/* The state in which a bot holds a rock. */
#pragma once

#include "agents/player/situation.h"

/* Closes in on the nearest enemy with its arm drawn back, and throws once it sees a good shot. Returns the state that
 * it is then in. */
player_state_t aim_at_enemy(const situation_t *situation, gbots_steering_t *steering);
