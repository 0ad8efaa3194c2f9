/* The game as people see it. The balls' centres are at z = 0. */
#pragma once

#include "environment/game.h"

enum { GAME_D_CORNERS = 25 };

scene_t game_scene(const game_t *self, arena_t *arena);
scenery_t game_scenery(void);

/* GAME_D_CORNERS points along the arc of the D. */
vec3_t *game_trace_d(const game_t *self, double z, arena_t *arena);
