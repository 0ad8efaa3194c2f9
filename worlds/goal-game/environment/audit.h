/* The game's invariants. They are checked with the graph alone, and none of the code that keeps them. */
#pragma once

#include "environment/campaign.h"

/* Those that hold of any one moment. `state` has the campaign's counts, and may be wrong in any other way. */
bool campaign_audit_state(const campaign_t *self, const campaign_state_t *state, problem_t *problem);

/* Those, and the ones about how the last step moved the soldiers. */
bool campaign_audit(const campaign_t *self, problem_t *problem);
