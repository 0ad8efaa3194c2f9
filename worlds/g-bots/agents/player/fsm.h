/* The paper's state machine: find a rock, get to it, pick it up, aim and throw. Evasion overrides them all. */
#pragma once

#include "agents/player/outlook.h"

gbots_steering_t fsm_steer(const outlook_t *outlook, bool evades);
