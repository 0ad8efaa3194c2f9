/* Where each action takes a player. */
#pragma once

#include "environment/match.h"

/* Moves everybody by one tick, all from the same picture of the field. While play is stopped they head for home. */
void match_move_players(match_t *self, arena_t *scratch);
