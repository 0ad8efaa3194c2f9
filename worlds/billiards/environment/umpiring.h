/* What the referee asks for and decides. */
#pragma once

#include "environment/game.h"

void game_take_respot(game_t *self, world_call_t *call, size_t sender, const message_t *message);
void game_take_verdict(game_t *self, world_call_t *call, size_t sender, const message_t *message);

/* Keeps a copy. */
void game_post_board(game_t *self, const scoreboard_t *board);

/* Puts a player's ball in hand on a spare spot if the rules have given it the turn, but left it in a pocket. */
void game_fetch_cue_ball(game_t *self);
