/* Moves the run on: waits for the agents to join, paces the ticks, and opens and closes the rounds. */
#pragma once

#include "broker/server/control.h"

typedef struct {
    broker_t *broker;
    const driver_t *driver;
    const link_setup_t *setup;
    run_t *run;
    const journal_t *journal;
    mark_t *mark;
    receipts_t *receipts;
    tracing_t *tracing;
    tap_t *tap;
    checkpoint_t *checkpoint;
    sessions_t *sessions;
    dispatch_t *dispatch;
    changes_t *changes;
    processes_t *processes;
    placement_t *placement;
    views_t *views;
    control_t *control;
    call_dispatch_t *calls;

    bool is_round_sent;
    int64_t presence_seen; /* the broker's kills and restarts, and its `revision`, as last acted on */
    int64_t revision_seen;
    double started_at;
    bool has_named_absent;
    double tick_at;     /* when the next tick is due */
    double paced_speed; /* that `tick_at` was worked out with */
} scheduler_t;

void scheduler_start(scheduler_t *self);

/* Until the run has begun: begins it if every agent has joined, and fails it if that takes too long. */
void scheduler_check_joining(scheduler_t *self, double now);

/* See server_advance(). */
double scheduler_advance(scheduler_t *self);
