/* Soldiers' attacks on their enemies. */
#pragma once

#include "environment/goal_game.h"

/* Why a soldier cannot attack the target, which may be any number, just now. NULL when it can. */
const char *goal_game_attack_refusal(const goal_game_t *self, size_t soldier, size_t target);

void goal_game_handle_attack(goal_game_t *self, world_call_t *call, size_t soldier, const message_t *message);

/* Applies all of a tick's attacks at once, so two soldiers can kill each other, and the order of names gives no
 * advantage. */
void goal_game_apply_attacks(goal_game_t *self, arena_t *scratch);
