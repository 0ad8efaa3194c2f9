/* From a scenario to a match. */
#pragma once

#include "environment/ball_game.h"

/* These have the contracts of include/muster/world.h. */
bool ball_game_headcount(const world_setup_t *setup, const agent_entry_t *entry, int64_t *out, problem_t *problem);
ball_game_t *ball_game_create(const world_setup_t *setup, random_t *random, problem_t *problem);
bool ball_game_configure(ball_game_t *self, const world_setup_t *setup, problem_t *problem);
void ball_game_destroy(ball_game_t *self);
