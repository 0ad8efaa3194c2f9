/* Sends each session its configuration and its turns, and counts the answers that the open round still needs. */
#pragma once

#include "broker/server/sessions.h"
#include "ontology/batch.h"

typedef struct {
    const broker_t *broker;
    const driver_t *driver;
    const sessions_t *sessions;
    int64_t epoch;

    size_t owed_count;
    agent_list_t loaded; /* awaited agents that no session serves; whoever plays them empties it */
    buffer_t encoded;
    batch_t batch;
} dispatch_t;

/* Sends the turns of a round that has just opened. */
void dispatch_round(dispatch_t *self);

/* Queues the turns of those in `loaded` that have been given sessions, and keeps the others that are still awaited. */
void dispatch_review_loaded(dispatch_t *self);

/* Sends a connected session whatever it lacks: a new configuration, and its queued turns. */
void dispatch_session(dispatch_t *self, session_t *session);

/* Has another session serve the agent, and take over any turn that it owes. With NULL it is loaded again. */
void dispatch_move(dispatch_t *self, server_agent_t *agent, session_t *session);

/* The agent owes nothing more in this round. The second is for one that has gone down, and its twin. */
void dispatch_settle(dispatch_t *self, server_agent_t *agent);
void dispatch_cancel(dispatch_t *self, size_t index);

void dispatch_release(dispatch_t *self);
