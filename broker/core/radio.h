/* Seeded delay, loss and partitions between agents. Mail to or from the environment or the user is never affected. */
#pragma once

#include "broker/core/broker.h"

enum {
    RADIO_LOST = -1,
    RADIO_MAX_MESSAGES = 1 << 20, /* delayed at once, from one sender */
    RADIO_MAX_BYTES = 64 << 20,
};

/* The ticks that message `id` takes from one agent to another, or RADIO_LOST. */
int64_t radio_delay(const broker_t *self, int64_t id, size_t sender, size_t receiver);

/* Keeps a message until it is due. False when its sender has too many delayed already. */
bool radio_hold(broker_t *self, delayed_t delayed);

/* Undoes that, except that the caller takes it off the broker's list. */
void radio_release(broker_t *self, delayed_t delayed);
