/* Takes the `done` and `answers` frames of a connected session. A stale or repeated answer is ignored. An invalid one
 * is refused and counts against its agent, whose turn is sent again. */
#pragma once

#include "broker/server/blame.h"

typedef struct {
    broker_t *broker;
    const driver_t *driver;
    const link_setup_t *setup;
    run_t *run;
    sessions_t *sessions;
    dispatch_t *dispatch;
    changes_t *changes;
    blame_t *blame;

    arena_t arena; /* for one answer within an `answers` frame */
} answers_t;

/* False, and does nothing, unless the frame has the name that this session answers with. It may reset `arena`. */
bool answers_take(answers_t *self, session_t *session, bytes_t encoded, arena_t *arena);

/* Refuses a frame that cannot be read. It may have answered any of the session's turns, so all are sent again. */
void answers_reject(answers_t *self, session_t *session, const char *cause);
