/* What never changes in view: the planets, and arrows that show their field. */
#pragma once

#include "environment/gbots.h"

scenery_t gbots_scenery(const gbots_t *self, arena_t *arena);
