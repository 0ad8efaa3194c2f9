/* Where each action takes a player. */
#pragma once

#include "environment/ball_game.h"

/* Moves everybody by one tick, all from the positions at the start of the tick. While play is stopped they head for
 * home. */
void ball_game_move_players(ball_game_t *self, arena_t *scratch);
