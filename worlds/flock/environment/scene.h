/* The flock as the viewer shows it. */
#pragma once

#include "environment/flock.h"

scene_t flock_scene(const flock_t *self, arena_t *scratch);
scenery_t flock_scenery(const flock_t *self, arena_t *scratch);
