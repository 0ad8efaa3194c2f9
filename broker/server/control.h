/* The commands that arrive on the control socket. Each waits until the run is in a state to take it, is journaled if it
 * changes anything, and is answered once it has taken effect. */
#pragma once

#include "broker/server/views.h"

enum { CONTROL_MAX_WAITERS = 1024, CONTROL_CLIENTS_KEPT = 64 };

typedef struct {
    const broker_t *broker;
    const driver_t *driver;
    const link_setup_t *setup;
    run_t *run;
    receipts_t *receipts;
    const sessions_t *sessions;
    changes_t *changes;
    processes_t *processes;
    const placement_t *placement;
    const views_t *views;

    struct waiter *waiters;
    route_t clients[CONTROL_CLIENTS_KEPT]; /* a ring of those last replied to */
    size_t reply_count;
} control_t;

void control_receive(control_t *self, const delivery_t *delivery);

/* Moves every waiting command on as far as it can go. That may open a round, to deliver a message. */
void control_advance(control_t *self);

/* Answers those that still wait, since the run is over. */
void control_finish(control_t *self);

void control_release(control_t *self);
