/* Catches an agent that keeps state outside its memory, at the moments when that would change the run: a new process
 * has lost that state, and one that comes back after a lost connection may have taken a turn twice.
 *
 * Before its next turn such a process answers the agent's last turn again, and another answer is a fault. If that turn
 * was not kept, or had other settings or another program, the check waits for the turn after it. */
#pragma once

#include "broker/core/broker.h"
#include "broker/core/turns.h"

/* A turn's inbox, as it was sent, and behind it the `done` frame that answered it. */
typedef struct {
    buffer_t bytes;
    size_t inbox_size;
} exchange_t;

/* One for each agent. A zeroed recheck_t is ready. */
typedef struct {
    bool is_wanted;     /* of the agent's present process */
    exchange_t pending; /* of the open round; it has no answer if it is not to be checked */

    bool has_turn;
    bool is_checked; /* it has been answered twice, and once is enough for any number of processes */
    int64_t tick, round, wake;
    uint64_t configuration; /* a hash of the welcome under which it was answered */
    bool first;
    exchange_t kept;
    bool changed_memory;
    buffer_t memory; /* from before the turn, if the turn may have changed it */
} recheck_t;

static inline void recheck_note_inbox(recheck_t *self, bytes_t inbox)
{
    buffer_assign(&self->pending.bytes, inbox);
    self->pending.inbox_size = inbox.size;
}

/* An empty one takes back the last. */
static inline void recheck_note_answer(recheck_t *self, bytes_t answer)
{
    self->pending.bytes.size = self->pending.inbox_size;
    buffer_append(&self->pending.bytes, answer.data, answer.size);
}

/* Keeps the agent's turn, which is about to be applied, with the pending answer. */
void recheck_keep_turn(recheck_t *self, const broker_t *broker, size_t index, uint64_t configuration);

/* Whether the kept turn is to be sent before the one in the open round. */
bool recheck_is_due(const recheck_t *self, const broker_t *broker, size_t index, uint64_t configuration);

turn_input_t recheck_input(const recheck_t *self, const broker_t *broker, size_t index);

/* Takes the second answer, and adds a fault if it differs. */
void recheck_judge(recheck_t *self, broker_t *broker, size_t index, const wire_done_t *second);

void recheck_release(recheck_t *self);

typedef struct {
    const wire_done_t *done;
    const char *label; /* where it comes from, as in "in a new process" */
} labelled_answer_t;

/* Whether two answers to one turn would have different effects; if so, it appends the first difference. `memory` and
 * `wake` are what holds if an answer names none. */
bool recheck_compare(bytes_t memory, int64_t wake, labelled_answer_t a, labelled_answer_t b, buffer_t *out);
