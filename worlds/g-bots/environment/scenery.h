/* What never changes in view: the planets, and arrows that show their field. */
#pragma once

#include "environment/episode.h"

scenery_t episode_scenery(const episode_t *self, arena_t *arena);
