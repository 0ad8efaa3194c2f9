/* What a walker sees. */
#pragma once

#include "environment/flock.h"

flock_outlook_t *flock_sense(const flock_t *self, arena_t *scratch, size_t walker);
