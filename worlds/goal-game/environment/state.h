/* Takes a campaign back to a saved state. */
#pragma once

#include "environment/campaign.h"

/* Copies a state that fits its type. One that this game could not be in is refused, and changes nothing. */
bool campaign_load(campaign_t *self, const campaign_state_t *state, problem_t *problem);
