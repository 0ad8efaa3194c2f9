/* Seeded delay, loss and partitions between agents. Mail to or from the environment or the user is never affected. */
#pragma once

#include "broker/core/broker.h"

enum {
    RADIO_LOST = -1,
    RADIO_MAX_MESSAGES = 1 << 20, /* delayed at once, from one sender */
    RADIO_MAX_BYTES = 64 << 20,
};

/* A message that the radio is delaying. */
typedef struct {
    int64_t due;
    int64_t id;    /* the message's */
    size_t sender; /* see radio_has_sender() */
    size_t receiver;
    envelope_t *envelope;
} delayed_t;

/* A zeroed list is empty. */
typedef struct delayed_list {
    delayed_t *items;
    size_t count;
    size_t capacity;
} delayed_list_t;

/* The ticks that message `id` takes from one agent to another, or RADIO_LOST. */
int64_t radio_delay(broker_t *self, int64_t id, size_t sender, size_t receiver);

/* Keeps a message until it is due. False when its sender has too many delayed already. */
bool radio_hold(broker_t *self, int64_t due, size_t sender_index, size_t receiver, envelope_t *envelope);

/* What is on the air for an agent, in no particular order. It borrows. */
delayed_list_t radio_incoming(const broker_t *self, size_t receiver);

/* False once its sender has been removed, whose index may then be another agent's. */
bool radio_has_sender(const broker_t *self, const delayed_t *delayed);

/* Both take messages off the air, and list them in the order sent: those that are due, or those for the agents of the
 * broker's `removed`. Pass the list to radio_release() afterwards. */
delayed_list_t radio_take_due(broker_t *self);
delayed_list_t radio_take_for_removed(broker_t *self);
void radio_release(broker_t *self, delayed_list_t taken);

/* Frees all that is on the air. */
void radio_close(broker_t *self);
