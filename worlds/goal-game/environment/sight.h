/* Who sees whom. A map has no walls, only missing edges, so two bodies see each other when the way between them is
 * nearly straight. */
#pragma once

#include "environment/goal_game.h"

/* Whether two soldiers are at most `range` apart, with nothing in between. The order of the two does not matter. */
bool goal_game_in_sight(const goal_game_t *self, size_t one, size_t other, double range);
