/* Checks the messages of an answer against the ontology, and puts them in envelopes. It changes nothing but the answer,
 * so it may run on any thread. A message that is ill-typed becomes a draft that `is_rejected`, whose fields are the
 * `cause` and, if it can be shown, what was `rejected`. */
#pragma once

#include "broker/core/broker.h"

enum { ADDRESS_MAX_BYTES = 128, CONVERSATION_MAX_BYTES = 128 };

/* Builds one answer. Start with the first three members set. */
typedef struct {
    const plan_t *plan;
    arena_t *arena; /* for what is needed only meanwhile */
    const char *sender;

    response_t response;
    envelope_t *last;
    size_t values; /* of the messages that were read from values, with their defaults */
} drafts_t;

/* Whether the limits allow another message. If not, that one is counted as dropped. */
bool drafts_make_room(drafts_t *self);

/* These need room. The first takes a message whose content is a struct of the ontology's concept, and does nothing but
 * return false unless all of it is valid. The second takes any value. */
bool drafts_add(drafts_t *self, const message_t *message, content_facts_t *facts);
void drafts_read(drafts_t *self, const value_t *outgoing);

/* Reads a list of outgoing messages, as far as there is room. */
void drafts_read_all(drafts_t *self, const value_t *outbox);

/* A message from the user, or NULL with the cause. */
envelope_t *drafts_inject(const plan_t *plan, arena_t *arena, const injection_t *injection, problem_t *problem);
