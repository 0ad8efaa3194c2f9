/* Has the open outside calls run, by their agents' processes or by the loader, and journals their outcomes.
 *
 * A call is sent again over each new connection of its process, which runs a ticket only once and keeps the outcome
 * until it is told that the call is settled. So no crash of the environment makes a call run twice. */
#pragma once

#include "broker/core/call_queue.h"
#include "broker/server/placement.h"

typedef struct {
    const broker_t *broker;
    const driver_t *driver;
    run_t *run;
    sessions_t *sessions;
    changes_t *changes;
    const placement_t *placement;
    call_queue_t queue;
    blame_t *blame;

    bool has_marked; /* some session `owes_outcome` */
    buffer_t encoded;
    arena_t arena;
} call_dispatch_t;

/* Takes the outcomes of loaded agents, and starts the calls that there is room for. Call it after changes_apply_due().
 */
void call_dispatch_advance(call_dispatch_t *self);

/* Takes an `outcome` frame. One that is stale, repeated or not this session's is ignored. False if it is invalid. */
bool call_dispatch_take(call_dispatch_t *self, const session_t *session, bytes_t encoded, problem_t *problem);

/* Fails the run if a call has taken too long, or marks its entry down if that is confined. Call it before
 * deadlines_check(). */
void call_dispatch_check(call_dispatch_t *self, double now);
void call_dispatch_postpone(call_dispatch_t *self, double seconds);

void call_dispatch_release(call_dispatch_t *self);
