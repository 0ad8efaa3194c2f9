/* What a walker sees. */
#pragma once

#include "environment/crowd.h"

flock_outlook_t *crowd_sense(const crowd_t *self, arena_t *scratch, size_t walker);
