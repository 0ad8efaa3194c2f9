/* A draft is a message that has not been posted, and so has no id yet. This checks the messages of an answer against
 * the ontology, and lists them as drafts in envelopes. It changes nothing but the answer, so it may run on any thread.
 * A message that is ill-typed becomes a draft that `is_rejected`, whose fields are the `cause` and, if it can be shown,
 * what was `rejected`. */
#pragma once

#include "broker/core/broker.h"
#include "ontology/cursor.h"

enum { ADDRESS_MAX_BYTES = 128, CONVERSATION_MAX_BYTES = 128, PROTOCOL_MAX_BYTES = 128 };

/* Builds one answer. Start with the first three members set. */
typedef struct {
    const plan_t *plan;
    arena_t *arena; /* for what is needed only meanwhile */
    const char *sender;

    response_t response;
    pool_t *pool; /* optional, for an answer that is sure to be applied in this round or dropped */
    envelope_t *last;
    size_t value_count; /* of all its messages, as content_facts_t counts them */
} drafts_t;

/* Takes a message whose content is a struct of the ontology's concept. It does nothing but return false unless all of
 * that is valid, and the limits allow another message. */
bool drafts_add(drafts_t *self, const message_t *message, content_facts_t *facts);

/* Reads `count` encoded messages, as far as there is room, and skips the rest. False only if they are not MessagePack.
 */
bool drafts_read(drafts_t *self, cursor_t *cursor, size_t count, problem_t *problem);

/* A message from the user, or NULL with the cause. */
envelope_t *drafts_inject(const plan_t *plan, arena_t *arena, const injection_t *injection, problem_t *problem);
