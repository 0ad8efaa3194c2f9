/* Getting somewhere: by wheel on one planet, by a launch to another, and by thrusters in flight. */
#pragma once

#include "agents/player/situation.h"

/* About how many seconds the way to a place takes. */
double travel_time(const situation_t *situation, vec2_t place);

/* Steers for a place that moves at `drift`. */
void travel_towards(const situation_t *situation, vec2_t place, vec2_t drift, gbots_steering_t *steering);
