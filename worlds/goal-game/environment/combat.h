/* Soldiers' attacks on their enemies. */
#pragma once

#include "environment/campaign.h"

/* Why a soldier cannot attack the target, which may be any number, just now. NULL when it can. */
const char *campaign_attack_obstacle(const campaign_t *self, size_t soldier, size_t target);

void campaign_take_attack(campaign_t *self, world_call_t *call, size_t soldier, const message_t *message);

/* Lands all of a tick's attacks at once, so two soldiers can fell each other, and no name strikes first. */
void campaign_fight(campaign_t *self, arena_t *scratch);
