/* Random activation: the agents act one at a time. Each one senses, and has rounds of its own until nothing more
 * follows from them, or `limits.rounds` is reached. */
#pragma once

#include "broker/core/broker.h"

/* Moves the agents of `called` into an order that is drawn for this tick. */
void activation_draw_order(broker_t *self);

/* Gives the next agent its percepts, and makes it the only one that is pending. False when all have acted. */
bool activation_next(broker_t *self);
