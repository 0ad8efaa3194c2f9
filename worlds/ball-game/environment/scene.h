/* The match as the viewer draws it. */
#pragma once

#include "environment/match.h"

scene_t match_scene(const match_t *self, arena_t *scratch);
scenery_t match_scenery(const match_t *self, arena_t *scratch);
