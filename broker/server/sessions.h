/* All agents and sessions of a run, and which session serves which agent. */
#pragma once

#include "broker/server/session.h"

/* Set the broker, the supervisor's kind and the connections' driver, and call sessions_follow_roster(). */
typedef struct {
    const broker_t *broker;
    bool has_twins;
    host_t supervisor;
    connections_t connections;
    server_agent_t **agents; /* by the broker's numbers */
    size_t agent_count;
    session_t **items;
    size_t count, capacity;
    uint64_t refusals;
    arena_t arena;
} sessions_t;

/* Gives the broker's new agents their sessions, after the others. */
void sessions_follow_roster(sessions_t *self);
void sessions_release(sessions_t *self);

/* By the name of its process; NULL for none. */
session_t *sessions_find(const sessions_t *self, const char *process);

/* The session in which the agent is alone, made if need be. The agent does not move there. */
session_t *sessions_own(sessions_t *self, server_agent_t *agent);

/* Tells a peer on the agents' socket why its frame was not taken, and logs that. */
void sessions_refuse(sessions_t *self, const route_t *route, const char *reason, bool fatal);

/* Shows the user a line. With a session, the last lines of its log follow. */
void notify_user(const driver_t *driver, const session_t *session, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
