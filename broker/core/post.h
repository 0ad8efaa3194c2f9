/* Gives each message its id and its place in the digest, and delivers it to mailboxes, now or after a radio delay. */
#pragma once

#include "broker/core/broker.h"

typedef struct {
    bool is_environment;
    bool is_group;
    size_t agent;    /* NOBODY unless the receiver is an agent's name */
    bytes_t heading; /* may hold the message's encoded heading, which a series of messages can share */
} post_address_t;

post_address_t post_look_up(const broker_t *self, const char *receiver);

/* False for a receiver that is no agent, no group with a member, and neither the environment nor the user. */
bool post_check_receiver(const plan_t *plan, const char *receiver, problem_t *problem);

/* Sends a checked message from an agent, or from the user if `sender` is NOBODY. Returns how many agents it was for. */
size_t post_send(broker_t *self, message_t *message, size_t sender, post_address_t address);

/* A percept is dropped from the mailbox of an agent that goes down. */
void post_percept(broker_t *self, size_t receiver, content_t percept);

/* Answers `message` with `failure` or `not-understood`, unless it is one of them. `notes` is a map for the observer. */
void post_error(broker_t *self, const message_t *message, performative_t performative, const char *text);
void post_error_with_notes(broker_t *self, const message_t *message, performative_t performative, const char *text,
                           value_t notes);

/* Delivers the delayed messages whose tick has come. */
void post_deliver_delayed(broker_t *self);

/* Prepares a call into the world, and posts what the world sends in it. `purpose` and the two numbers select the call's
 * random stream. The second form takes the purpose as random_stem() has hashed it. */
world_call_t post_world_call(broker_t *self, const char *purpose, int64_t first, int64_t second);
world_call_t post_world_call_from(broker_t *self, uint64_t stem, int64_t first, int64_t second);
