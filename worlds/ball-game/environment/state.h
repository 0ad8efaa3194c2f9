/* Allocating, copying, loading and checking the state. */
#pragma once

#include "environment/ball_game.h"

/* Allocates an empty state for the players in the roster. */
void ball_game_allocate_state(ball_game_t *self);

/* Copies the state of a match with the same players. Levels and counts follow the names of emotions and rules. */
void ball_game_copy_state(ball_game_t *self, const ball_game_t *from);

bool ball_game_load(ball_game_t *self, const ball_game_state_t *state, problem_t *problem);
bool ball_game_audit(const ball_game_t *self, problem_t *problem);
