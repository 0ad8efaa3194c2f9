/* Calls into the world, and what the world can do in them. */
#pragma once

#include "broker/core/broker.h"

/* `purpose` and the two numbers select the call's random stream. The second form takes the purpose as random_stem() has
 * hashed it. The world may spawn in the call, which moves the broker's `agents`. */
world_call_t call_for(broker_t *self, const char *purpose, int64_t first, int64_t second);
world_call_t call_from_stem(broker_t *self, uint64_t stem, int64_t first, int64_t second);

/* A message as the world is given it. If the world was built without its concept, it has `fields` as well. */
const message_t *call_message(broker_t *self, const message_t *message);

/* Calls the world's settle(), if it has one. */
void call_settle(broker_t *self);
