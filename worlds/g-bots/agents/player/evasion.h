/* Getting out of the way of the rocks that others have thrown. */
#pragma once

#include "agents/player/situation.h"

/* If `steering` would lead into such a rock within the forecast, or too near an armed enemy, puts the safest manoeuvre
 * in its place and returns true. A manoeuvre starts from `resting`. */
bool evade(const situation_t *situation, const gbots_steering_t *resting, gbots_steering_t *steering);
