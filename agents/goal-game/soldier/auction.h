/* The contract net by which a team shares out its goals. A bid binds nobody, and only the environment grants a goal.
 * So whichever message is lost, late or repeated, the goal ends up owned or still open. */
#pragma once

#include "agents/goal-game/soldier/desires.h"

/* The auctioneer's side. A soldier holds one auction at a time. */
void auction_open(muster_turn_t *turn, const goal_t *goal);
void auction_take_bid(muster_turn_t *turn, const muster_message_t *proposal);
void auction_take_refusal(muster_turn_t *turn, const muster_message_t *refusal);

/* Awards the goal once every teammate has answered or the time is up. */
void auction_close_if_due(muster_turn_t *turn);

/* Forgets its last award unless that goal still lies open where it was. */
void auction_review_award(soldier_memory_t *self, const goals_t *goals);

/* The bidder's side. */
void auction_answer_call(muster_turn_t *turn, const muster_message_t *call);
void auction_take_award(muster_turn_t *turn, const muster_message_t *award);
