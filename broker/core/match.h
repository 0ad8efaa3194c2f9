/* What a scenario's `match` does: it stops mail between its two sides, and counts the ticks that each has held up. */
#pragma once

#include "broker/core/broker.h"

enum { MATCH_FREE_TICKS = 100 }; /* of each wait, since an honest player may pause before its move */

/* Whether no mail may pass between the two. An agent of a side's team is on that side too. */
bool match_separates(const plan_t *plan, size_t a, size_t b);

/* The world waits for a side in a tick if it awaits one of its agents as the tick begins, and after each round. */
void match_begin_tick(broker_t *broker);
void match_end_round(broker_t *broker);
void match_end_tick(broker_t *broker);
