/* From a scenario to a campaign at tick 0. */
#pragma once

#include "environment/campaign.h"

/* NULL, with the setting at fault, for a game that cannot be played. */
campaign_t *campaign_new(const world_setup_t *setup, random_t *random, problem_t *problem);

void campaign_destroy(campaign_t **self);
