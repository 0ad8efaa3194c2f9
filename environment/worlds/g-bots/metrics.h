/* What an episode measures. */
#pragma once

#include "environment/worlds/g-bots/episode.h"

const episode_metrics_t *episode_metrics(const episode_t *self, arena_t *arena);
