/* Has the hosts start and stop processes, so that every session with an agent that is up has one. */
#pragma once

#include "broker/server/blame.h"

/* Begins the token of a debugged process, since a new environment has no other way to recognise one. */
#define DEBUG_TOKEN_PREFIX "dbg-"

typedef struct {
    const broker_t *broker;
    const driver_t *driver;
    const link_setup_t *setup;
    const run_t *run;
    sessions_t *sessions;
    dispatch_t *dispatch;
    blame_t *blame;

    size_t vocabularies_seen;
} processes_t;

/* Has the session's host start a process, in place of any other. A quiet start does not count as a restart. */
void processes_start(processes_t *self, session_t *session, bool quiet);

/* The same after a failure, which counts as an unplanned restart. */
void processes_replace(processes_t *self, session_t *session);

/* Repeats the last order, which a host on another machine may have missed. */
void processes_repeat_order(processes_t *self, const session_t *session);

/* Starts or stops the session's process, to match which agents are up and which were told to restart. */
void processes_reconcile(processes_t *self, session_t *session);

/* Takes over the processes that the supervisor already runs, and reconciles every session. */
void processes_adopt(processes_t *self);

/* Takes a host's `child` frame. One about an earlier process, or another host's, is ignored. */
void processes_take_report(processes_t *self, const host_t *host, const link_child_t *child);

/* Ends for good the process of a session whose one agent has been removed. */
void processes_dismiss(processes_t *self, const session_t *session);

/* The same for those of a host's processes that have no session, since an order was lost or a crash undid their birth.
 * It does nothing during a recovery, which may yet repeat that birth. */
void processes_dismiss_strays(processes_t *self, const host_t *host, const link_child_t *children, size_t count);

/* Restarts the user's own programs if an `add` has brought concepts. They ask for the ontology only as they start. */
void processes_follow_ontology(processes_t *self);
