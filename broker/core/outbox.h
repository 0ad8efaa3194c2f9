/* What agents and the user send: each message is checked against the ontology, posted, and passed to the services or
 * the world if it is for the environment. A message that fails earns its sender an error. */
#pragma once

#include "broker/core/broker.h"

/* Checks and posts a list of messages as an agent wrote them. */
void outbox_post(broker_t *self, size_t sender, const value_t *outbox);

/* Checks a message from the user, and makes it a draft that borrows from `arena`. */
bool outbox_check_injection(const plan_t *plan, arena_t *arena, const injection_t *injection, message_t *out,
                            problem_t *problem);

/* Posts messages that have been checked. The user's have NOBODY as their sender. Consecutive drafts whose `receiver` is
 * the same pointer share one encoded heading, so they must differ only in their content. */
void outbox_post_drafts(broker_t *self, size_t sender, const message_t *drafts, size_t count);
