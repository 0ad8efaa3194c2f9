/* The course of a match, from kick-off to goal to full time. */
#pragma once

#include "environment/match.h"

/* Draws each player's place in its own half, and puts the ball on the centre. */
void match_line_up(match_t *self, random_t *random, arena_t *scratch);

/* Whether the ruling fits the period. */
bool match_admits(const match_t *self, ruling_t ruling);

void match_step(match_t *self, world_call_t *call);
