/* What the referee asks for and decides. */
#pragma once

#include "environment/billiards.h"

void billiards_handle_respot(billiards_t *self, world_call_t *call, size_t sender, const message_t *message);
void billiards_handle_verdict(billiards_t *self, world_call_t *call, size_t sender, const message_t *message);

/* Keeps a copy. */
void billiards_set_board(billiards_t *self, const scoreboard_t *board);

/* Puts a player's ball in hand on a spare spot if the rules have given it the turn, but left it in a pocket. */
void billiards_fetch_cue_ball(billiards_t *self);
