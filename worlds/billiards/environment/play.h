/* What the players ask for, and how the balls then roll. */
#pragma once

#include "environment/game.h"

situation_t game_situation(const game_t *self, arena_t *arena);
void game_announce(const game_t *self, world_call_t *call, const char *receiver);

void game_take_stroke(game_t *self, world_call_t *call, size_t sender, const message_t *message);
void game_take_placement(game_t *self, world_call_t *call, size_t sender, const message_t *message);

/* Rolls the balls through one tick. */
void game_roll(game_t *self, world_call_t *call);
