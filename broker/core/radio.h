/* Seeded delay, loss and partitions between agents. Mail to or from the environment or the user is never affected. */
#pragma once

#include "broker/core/broker.h"

enum {
    RADIO_LOST = -1,
    RADIO_MAX_MESSAGES = 1 << 20, /* delayed at once, from one sender */
    RADIO_MAX_BYTES = 64 << 20,
};

/* The ticks that message `id` takes from one agent to another, or RADIO_LOST. */
int64_t radio_delay(broker_t *self, int64_t id, size_t sender, size_t receiver);

/* Keeps a message until it is due. False when its sender has too many delayed already. */
bool radio_hold(broker_t *self, int64_t due, size_t sender_index, size_t receiver, envelope_t *envelope);

/* The message that arrives next, or NULL if none is due by this tick. Those of one tick arrive as they were sent. */
static inline const delayed_t *radio_next_due(const broker_t *self)
{
    return self->delayed_count > 0 && self->delayed->due <= self->tick ? self->delayed : NULL;
}

/* Takes that one off the air. */
delayed_t radio_take_next(broker_t *self);

/* Takes off the air those whose receivers have been removed, in the order sent. The caller frees the list. */
delayed_t *radio_take_for_removed(broker_t *self, size_t *count);

/* Lets go of a message that has been taken. */
void radio_release(broker_t *self, delayed_t delayed);
