/* A message as an agent or a world reads it. */
#pragma once

#include <muster/export.h>
#include <muster/type.h>

#define ENVIRONMENT_NAME "environment"
#define USER_NAME "user" /* the sender of what `muster send` and a scenario's events inject */

/* The protocols that the agent libraries follow. */
#define FIPA_REQUEST "fipa-request"
#define FIPA_QUERY "fipa-query"
#define FIPA_CONTRACT_NET "fipa-contract-net"

typedef struct {
    int64_t id; /* counts from 1 */
    int64_t tick;
    int64_t round;
    performative_t performative;
    const char *sender;
    const char *receiver;     /* as addressed, so it may be a group */
    const char *conversation; /* NULL for none */
    int64_t in_reply_to;      /* 0 for none */
    const char *subject;
    value_t fields;       /* the content, in canonical form; it may be nil where `content` is set */
    content_t content;    /* the same as a struct; both NULL if this program was built without the subject */
    const char *protocol; /* the rules of the conversation, such as FIPA_REQUEST; NULL for none */
    int64_t reply_by;     /* the tick at whose start the sender stops waiting; 0 for none */
} message_t;

/* The content as a value: `fields`, or else `content` converted by lift_content(). */
value_t message_fields(arena_t *arena, const message_t *self) MUSTER_PREFIXED(message_fields);

/* Any agent may send any concept, so a role checks this before it trusts a percept. */
static inline bool message_is_from_environment(const message_t *self)
{
    return strcmp(self->sender, ENVIRONMENT_NAME) == 0;
}

/* A draft addressed to the sender of `self`, in the same conversation and protocol. */
static inline message_t message_reply(const message_t *self, performative_t performative, content_t content)
{
    return (message_t){.performative = performative,
                       .receiver = self->sender,
                       .conversation = self->conversation,
                       .in_reply_to = self->id,
                       .content = content,
                       .protocol = self->protocol};
}
