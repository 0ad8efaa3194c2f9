/* Checks, stamps and delivers messages. Whatever cannot be delivered earns its sender an error. */
#pragma once

#include "broker/core/broker.h"

void post_outbox(broker_t *self, size_t sender, const value_t *outbox);

/* `draft` has a performative, a receiver and a typed content. */
void post_from_environment(broker_t *self, const message_t *draft);

/* A percept is dropped from the mailbox of an agent that goes down. */
void post_percept(broker_t *self, size_t receiver, content_t percept);

/* Checks a message from the user, and makes it a draft that borrows from `arena`. */
bool post_check_injection(const plan_t *plan, arena_t *arena, const injection_t *injection, message_t *out,
                          problem_t *problem);

/* Posts messages that have been checked. The user's have NOBODY as their sender. Neighbours that share the very
 * string of their receiver are a burst, and must differ in nothing but their content. */
void post_drafts(broker_t *self, size_t sender, const message_t *drafts, size_t count);

/* Puts an agent's mail in a mailbox, or tells its sender that there was no room. */
void post_deliver(broker_t *self, const message_t *message, size_t receiver, envelope_t *envelope);

/* Answers `message` with `failure` or `not-understood`, unless it is one of them. */
void post_error(broker_t *self, const message_t *message, performative_t performative, const char *text);
