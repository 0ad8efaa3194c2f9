/* Why a message was sent: the chain of messages that led to it, from a trace. */
#pragma once

#include "broker/trace/reader.h"

enum { CAUSES_USUAL_DEPTH = 40 };
enum { CAUSES_LOOK_BACK_TICKS = 1000 }; /* for a conversation that an agent took up again without new mail */

typedef struct {
    message_t message;
    value_t whole;
    bool has_turn;    /* an agent sent it, in the turn (sender, tick, round) */
    value_t inbox;    /* the ids of what that turn read */
    const char *link; /* how it follows from the one before it; NULL for the first */
} cause_t;

typedef struct {
    cause_t *items; /* the earliest first, and the message asked about last */
    size_t count;
    bool goes_on; /* there were earlier ones, beyond `limit` or before the trace begins */
} causes_t;

/* A turn reads a whole inbox, so the cause of a message is a heuristic. It is the first of these that exists: the
 * message replied to; the inbox's last in the same conversation; the last that the sender sent or got in that
 * conversation; the inbox's last that is not routine; the percept. */
bool causes_find(trace_t *trace, arena_t *arena, int64_t id, size_t limit, causes_t *out, problem_t *problem);

/* The same among some messages, by rising id. They do not say what each turn read, so only replies and conversations
 * link them. The chain is empty if `id` is not among them. */
causes_t causes_find_among(const cause_t *held, size_t count, arena_t *arena, int64_t id, size_t limit);

/* The message with its `turn` and `link`. */
value_t cause_describe(const cause_t *self, arena_t *arena);
