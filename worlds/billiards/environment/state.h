/* A game as a snapshot holds it, and what must be true of it. */
#pragma once

#include "environment/game.h"

const game_state_t *game_save(const game_t *self, arena_t *arena);
bool game_load(game_t *self, const game_state_t *state, problem_t *problem);
bool game_audit(const game_t *self, problem_t *problem);
