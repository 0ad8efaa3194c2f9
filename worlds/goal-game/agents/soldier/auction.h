/* The contract net by which a team shares out its goals. A bid binds nobody, and only the environment grants a goal.
 * So whichever message is lost, late or repeated, the goal ends up owned or still open. */
#pragma once

#include "agents/soldier/desires.h"

#include <muster/agent.h>

/* Both sides of it, for the role's table. */
extern const muster_contract_t auction_contracts[];

/* A soldier holds one auction at a time. */
void auction_open(muster_turn_t *turn, const goal_t *goal);

/* Forgets its last award unless that goal still lies open where it was. */
void auction_review_award(soldier_memory_t *self, const goals_t *goals);
