/* What agents may learn of the game. Nothing here changes it. */
#pragma once

#include "environment/campaign.h"

const neighbourhood_t *campaign_sense(const campaign_t *self, arena_t *arena, size_t soldier);

/* `team` is NOBODY for the goals of every team. */
void campaign_tell_goals(const campaign_t *self, world_call_t *call, size_t team, const message_t *message);

void campaign_tell_directions(campaign_t *self, world_call_t *call, size_t soldier, const message_t *message);
