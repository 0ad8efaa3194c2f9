/* What an episode measures. */
#pragma once

#include "environment/episode.h"

const episode_metrics_t *episode_metrics(const episode_t *self, arena_t *arena);
