/* What a match measures. */
#pragma once

#include "environment/worlds/ball-game/match.h"

/* Adds a tick of play to the clock, the possession and the mean emotions. */
void match_count_tick(match_t *self);

/* A name that is not among the team's rules is not counted. */
void match_count_rule(match_t *self, side_t side, const char *rule);

match_metrics_t *match_metrics(const match_t *self, arena_t *scratch);
