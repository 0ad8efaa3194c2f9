/* What a game measures. */
#pragma once

#include "environment/billiards.h"

content_t billiards_metrics(const billiards_t *self, arena_t *arena);
