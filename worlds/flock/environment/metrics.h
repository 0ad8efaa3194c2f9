/* The flock's metrics. */
#pragma once

#include "environment/flock.h"

bool flock_is_stalled(const flock_t *self, size_t walker);

content_t flock_metrics(const flock_t *self, arena_t *scratch);
