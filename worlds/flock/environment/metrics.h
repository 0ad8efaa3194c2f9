/* How well the crowd gets on. */
#pragma once

#include "environment/crowd.h"

bool crowd_is_stalled(const crowd_t *self, size_t walker);

crowd_metrics_t *crowd_metrics(const crowd_t *self, arena_t *scratch);
