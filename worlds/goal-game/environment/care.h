/* Heal and revive goals. Each follows one patient at a time, and is on offer only while it has one. */
#pragma once

#include "environment/goal_game.h"

/* Lets each medic treat its patient if it is near enough, and finds a patient for each goal that needs one. */
void goal_game_treat_patients(goal_game_t *self, world_call_t *call);
