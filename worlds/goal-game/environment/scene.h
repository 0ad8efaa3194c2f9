/* The game as people see it. What it returns lies in `arena`. */
#pragma once

#include "environment/goal_game.h"

scene_t goal_game_scene(const goal_game_t *self, arena_t *arena);
