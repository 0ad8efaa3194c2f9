/* What the viewer draws around the soldiers: the map, and the faces of the `scenery` setting. */
#pragma once

#include "environment/goal_game.h"

/* A map with more edges, or a grid with more walls, is drawn more coarsely. */
enum { GOAL_GAME_MAX_DRAWN = 30000 };

bool goal_game_read_scenery(goal_game_t *self, problem_t *problem);

/* What it returns lies in `arena`. */
scenery_t goal_game_scenery(const goal_game_t *self, arena_t *arena);
