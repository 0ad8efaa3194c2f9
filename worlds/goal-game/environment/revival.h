/* Spawns, and the waves in which they bring the dead back. */
#pragma once

#include "environment/goal_game.h"

/* The first tick at which a spawn goal allows another wave. */
int64_t goal_game_next_wave(const goal_game_t *self, size_t goal);

/* Both take a spawn that has a spawn goal. */
void goal_game_answer_casualties(goal_game_t *self, world_call_t *call, size_t spawn, const message_t *message);
void goal_game_handle_revival(goal_game_t *self, world_call_t *call, size_t spawn, const message_t *message);

/* Raises the soldiers that this tick's waves have named, and those that a medic has reached. */
void goal_game_revive(goal_game_t *self, random_t *random);
