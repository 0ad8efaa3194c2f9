/* Outside calls: slow or random code that an agent's process runs once (docs/calls.md). The broker keeps each call from
 * its request until it has posted the outcome. Whoever drives the broker has the calls run, and brings the outcomes.
 *
 * A round that leaves a waiting call open is followed by a round without turns, the hold. broker_advance() must not end
 * that while outside_is_awaited(). It posts the outcomes of the waiting calls in the order of their ids. Those of the
 * other calls are posted as the next tick begins. The calls of an agent that is down stay as they are, and hold up
 * nothing. */
#pragma once

#include "broker/core/broker.h"
#include "concepts/state.h"

enum { OUTSIDE_MAX_CALLS = 1024 }; /* that one agent has open */

/* Takes an `outside-call` to the environment. */
void outside_open(broker_t *self, size_t sender, const message_t *message);

/* By the id of its request; NULL unless it is open. It lasts until the broker next changes. */
open_call_t *outside_find(const broker_t *self, int64_t id);

/* The place in the list of the first call with that id or a later one. */
size_t outside_place(const broker_t *self, int64_t id);

/* Gives an open call its outcome, which is an encoded frame (ontology/outcome.h) whose own id and ticket are not read.
 * False, and does nothing, if the call is not open or has its outcome already. */
bool outside_answer(broker_t *self, int64_t id, bytes_t outcome);

static inline bool outside_is_awaited(const broker_t *self)
{
    return self->outside.is_holding && self->outside.awaited_count > 0;
}

/* The rest is for the core itself. */
bool outside_needs_hold(const broker_t *self);
void outside_post(broker_t *self, bool waits);

/* Call it when an agent has gone down or come up. */
void outside_follow_presence(broker_t *self, size_t agent);

/* Closes an agent's calls without an outcome. */
void outside_drop(broker_t *self, size_t agent);

/* `out` borrows from the broker. */
void outside_save(const broker_t *self, arena_t *arena, saved_state_t *out);
bool outside_load(broker_t *self, const saved_state_t *saved, problem_t *problem);
