/* What a game measures. */
#pragma once

#include "environment/game.h"

const game_metrics_t *game_metrics(const game_t *self, arena_t *arena);
