/* What a match measures. */
#pragma once

#include "environment/match.h"

/* Adds a tick of play to the clock, the possession and the mean emotions. */
void match_count_tick(match_t *self);

/* NULL, or a name that is not among the team's rules, counts as unmatched. */
void match_count_rule(match_t *self, side_t side, const char *rule);

match_metrics_t *match_metrics(const match_t *self, arena_t *scratch);
