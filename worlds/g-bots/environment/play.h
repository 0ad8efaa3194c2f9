/* One tick of play: the actuators, the physics, and the hits that follow. */
#pragma once

#include "environment/gbots.h"

/* Nothing happens while the referee is down. */
void gbots_step(gbots_t *self, world_call_t *call);
