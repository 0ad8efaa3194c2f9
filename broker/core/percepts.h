/* Asks the world for the percepts that are due, and posts them. */
#pragma once

#include "broker/core/broker.h"

/* For every agent, on several threads if the world allows. They are posted in the order of the agents. */
void percepts_send_all(broker_t *self);

/* For one agent that has been taken from the timers. Both set its timer again. */
void percepts_send(broker_t *self, size_t index);
bool percepts_are_due(broker_t *self, size_t index);
