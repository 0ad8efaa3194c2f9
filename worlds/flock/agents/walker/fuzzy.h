/* The fuzzy rules pick the one neighbour that matters most, and say how far to turn away from it. */
#pragma once

#include "common/rule_base.h"

flock_steering_t steer_fuzzily(const rule_base_t *rules, const flock_outlook_t *outlook);
