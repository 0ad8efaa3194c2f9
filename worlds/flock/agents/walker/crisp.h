/* The crisp rules ask only on which sides there is somebody. */
#pragma once

#include "concepts/flock.h"

flock_steering_t steer_crisply(const flock_crisp_rules_t *rules, const flock_outlook_t *outlook);
