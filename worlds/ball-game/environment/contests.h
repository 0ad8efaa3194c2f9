/* What chance and distance decide: tackles, throws and pick-ups. */
#pragma once

#include "environment/match.h"

/* Carries out the actions that take an instant, in a drawn order. */
void match_settle_contests(match_t *self, world_call_t *call);

/* Moves the ball by one tick. A throw that arrives is caught or dropped. */
void match_move_ball(match_t *self, world_call_t *call);
