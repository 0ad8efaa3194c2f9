/* Deals with the processes that keep the run waiting. One that is merely slow is waited for, since going on without
 * it would make the result depend on the machine's load. Only a deadline of the user's overrides that. */
#pragma once

#include "broker/server/processes.h"

typedef struct {
    const broker_t *broker;
    const driver_t *driver;
    const link_setup_t *setup;
    run_t *run;
    const sessions_t *sessions;
    dispatch_t *dispatch;
    blame_t *blame;
    processes_t *processes;
} deadlines_t;

void deadlines_check(deadlines_t *self, double now);

/* Takes time in which this process did not run, as under Ctrl-Z, off every wait. */
void deadlines_postpone(deadlines_t *self, double seconds, double now);

/* Whether the run has waited long enough for the session to tell the user. */
bool deadlines_is_slow(const link_setup_t *setup, const session_t *session, double now);
