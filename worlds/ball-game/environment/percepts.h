/* What agents can subscribe to. */
#pragma once

#include "environment/ball_game.h"

/* No content for an outlook while the agent has no choice to make, which lets its process sleep. */
content_t ball_game_sense(const ball_game_t *self, world_call_t *call, size_t agent, const type_t *topic);
