/* What agents may learn of the game. Nothing here changes it. */
#pragma once

#include "environment/goal_game.h"

const neighbourhood_t *goal_game_sense(const goal_game_t *self, arena_t *arena, size_t soldier);

/* `team` is NOBODY for the goals of every team. */
void goal_game_answer_goals(const goal_game_t *self, world_call_t *call, size_t team, const message_t *message);

void goal_game_answer_directions(goal_game_t *self, world_call_t *call, size_t soldier, const message_t *message);
