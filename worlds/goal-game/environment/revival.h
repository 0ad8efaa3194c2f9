/* Spawns, and the waves in which they bring the dead back. */
#pragma once

#include "environment/campaign.h"

/* The first tick at which a spawn goal allows another wave. */
int64_t campaign_next_wave(const campaign_t *self, size_t goal);

/* Both take a spawn that has a post. */
void campaign_tell_casualties(campaign_t *self, world_call_t *call, size_t spawn, const message_t *message);
void campaign_take_revival(campaign_t *self, world_call_t *call, size_t spawn, const message_t *message);

/* Raises the soldiers that this tick's waves have named, and those that a medic has reached. */
void campaign_revive(campaign_t *self, random_t *random);
