/* What an agent sees: everything. */
#pragma once

#include "environment/episode.h"

const gbots_sky_t *episode_sky(const episode_t *self, arena_t *arena);
