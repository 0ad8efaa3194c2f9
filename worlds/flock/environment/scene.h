/* The crowd as the viewer shows it. */
#pragma once

#include "environment/crowd.h"

scene_t crowd_scene(const crowd_t *self, arena_t *scratch);
scenery_t crowd_scenery(const crowd_t *self, arena_t *scratch);
