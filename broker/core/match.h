/* What a scenario's `match` does: it stops mail between its two sides, and counts the ticks that each has held up. */
#pragma once

#include "broker/core/broker.h"

/* Whether no mail may pass between the two. An agent of a side's team is on that side too. */
bool match_separates(const plan_t *plan, size_t a, size_t b);

/* A side holds up a tick if the world awaits one of its agents as the tick begins, and after each of its rounds. */
void match_begin_tick(broker_t *broker);
void match_end_round(broker_t *broker);
void match_end_tick(broker_t *broker);
