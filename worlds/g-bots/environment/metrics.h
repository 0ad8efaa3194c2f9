/* The metrics of a game. */
#pragma once

#include "environment/gbots.h"

content_t gbots_metrics(const gbots_t *self, arena_t *arena);
