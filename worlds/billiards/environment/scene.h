/* The game as people see it. The balls' centres are at z = 0. */
#pragma once

#include "environment/billiards.h"

enum { BILLIARDS_D_CORNERS = 25 };

scene_t billiards_scene(const billiards_t *self, arena_t *arena);
scenery_t billiards_scenery(const billiards_t *self, arena_t *arena);

/* BILLIARDS_D_CORNERS points along the arc of the D. */
vec3_t *billiards_trace_d(const billiards_t *self, double z, arena_t *arena);
