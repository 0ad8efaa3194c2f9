/* Finds who is at fault for a failure, and marks down those that keep failing.
 *
 * A shared process fails as a whole. If it had been sent one turn, that agent is charged. If it had several, nobody is,
 * and the rest of the round goes one by one. If it had none, the process itself is, and all of its agents go down. */
#pragma once

#include "broker/server/changes.h"

enum { BLAME_MAX_ERRORS = 3, BLAME_MAX_LOSSES = 100 }; /* see failures_t */
enum { BLAME_MAX_CONFINED_ERRORS = 100 };              /* in a whole run, since each is shown to the user */

typedef struct {
    broker_t *broker;
    const driver_t *driver;
    run_t *run;
    dispatch_t *dispatch;
    changes_t *changes;
} blame_t;

/* Counts an error against one agent. The user is told of the `failure`, and of the `remedy` if there is still one. */
void blame_agent(blame_t *self, server_agent_t *agent, const char *failure, const char *remedy);

/* These count an error or a loss, before the session is disconnected. False when its process is no longer needed. */
bool blame_session(blame_t *self, session_t *session, const char *failure, const char *remedy);
bool blame_loss(blame_t *self, session_t *session);

/* The same for a process that has ended by itself. One that the run began with, and that never joined, fails the run at
 * once, since it would only end in the same way again. If its entry is confined, it is marked down instead. */
bool blame_exit(blame_t *self, session_t *session, const char *failure, bool was_clean);

/* Marks all of its agents down, which is a fault. */
void blame_give_up(blame_t *self, session_t *session, const char *failure);

/* The same, and then for every other agent of its entry, which has passed a limit. */
void blame_entry(blame_t *self, session_t *session, const char *failure);
