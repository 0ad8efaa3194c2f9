/* One tick of play: the actuators, the physics, and the hits that follow. */
#pragma once

#include "environment/episode.h"

/* Nothing happens while the referee is down. */
void episode_step(episode_t *self, world_call_t *call);
