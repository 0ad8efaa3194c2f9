/* The paper's state machine: find a rock, get to it, pick it up, aim and throw. Evasion overrides them all. */
#pragma once

#include "agents/player/situation.h"

gbots_steering_t fsm_steer(const situation_t *situation, bool evades);
