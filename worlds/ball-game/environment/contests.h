/* What chance and distance decide: tackles, throws and pick-ups. */
#pragma once

#include "environment/ball_game.h"

/* Carries out the actions that take an instant, in a drawn order. */
void ball_game_settle_contests(ball_game_t *self, world_call_t *call);

/* Moves the ball by one tick. A throw that arrives is caught or dropped. */
void ball_game_move_ball(ball_game_t *self, world_call_t *call);
