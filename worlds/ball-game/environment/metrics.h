/* What a match measures. */
#pragma once

#include "environment/ball_game.h"

/* Adds a tick of play to the clock, the possession and the mean emotions. */
void ball_game_count_tick(ball_game_t *self);

/* NULL, or a name that is not among the team's rules, counts as unmatched. */
void ball_game_count_rule(ball_game_t *self, side_t side, const char *rule);

content_t ball_game_metrics(const ball_game_t *self, arena_t *scratch);
