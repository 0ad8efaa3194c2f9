/* The metrics of a game. */
#pragma once

#include "environment/goal_game.h"

content_t goal_game_metrics(const goal_game_t *self, arena_t *arena);
