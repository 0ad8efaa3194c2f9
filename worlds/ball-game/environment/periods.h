/* The course of a match, from kick-off to goal to full time. */
#pragma once

#include "environment/ball_game.h"

/* Draws each player's place in its own half, and puts the ball on the centre. */
void ball_game_line_up(ball_game_t *self, random_t *random, arena_t *scratch);

/* Whether the ruling fits the period. */
bool ball_game_allows_ruling(const ball_game_t *self, ruling_t ruling);

void ball_game_step(ball_game_t *self, world_call_t *call);
