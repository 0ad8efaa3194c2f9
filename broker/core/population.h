/* Births and removals. A newborn can get mail at once, and a removed agent can get none. All else changes only when
 * they are settled, between ticks: who has turns, who is in which team and role, and which indexes are free. */
#pragma once

#include "broker/core/broker.h"

enum { POPULATION_MAX_MEMORY_BYTES = 512 << 20 }; /* no agent is born while all memories together hold more */

/* NOBODY if it has failed the run. It may move the broker's `agents`. */
size_t population_spawn(broker_t *self, const char *entry);

void population_remove(broker_t *self, size_t index);

/* Call it whenever the broker is at rest again after a call into the world. */
void population_settle(broker_t *self);
