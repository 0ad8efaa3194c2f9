/* What a bot's controls do: drive, thrust, launch, pick up and throw. */
#pragma once

#include "environment/gbots.h"

/* Stores a player's steering, which acts from the next step on. */
void gbots_handle_steering(gbots_t *self, world_call_t *call, size_t sender, const message_t *request);

/* Lets go of every control without firing anything. */
void bot_let_go(bot_t *self);

/* Works every bot's actuators for one tick. */
void gbots_actuate(gbots_t *self, random_t *random);
