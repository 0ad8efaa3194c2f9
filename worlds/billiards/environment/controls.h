/* What a person can do: play for a human player, and redefine. */
#pragma once

#include "environment/billiards.h"

/* It uses the rulebook's sheet, whose inputs the game itself never reads. */
controls_t billiards_controls(const billiards_t *self, arena_t *arena);
