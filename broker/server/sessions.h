/* The sessions of a run, and which one serves which agent. A loaded agent has none, and costs one NULL pointer here.
 *
 * The shared processes of an entry are numbered. Those that its `count` fills are called ENTRY.FIRST-LAST, after their
 * first agents, and later ones ENTRY.NUMBER. A newborn takes the first vacant place among them. */
#pragma once

#include "broker/server/session.h"

/* Set the broker, the supervisor's kind, the connections' driver and the nodes, and zero the rest. */
typedef struct {
    const broker_t *broker;
    bool has_twins;
    host_t supervisor;
    connections_t connections;
    size_t node_count;
    host_t **nodes;          /* NULL for one that has not joined */
    server_agent_t **agents; /* by the broker's numbers; ask sessions_agent() */
    size_t agent_capacity;
    session_t **items;
    size_t count, capacity;
    struct sharing *sharings; /* the shared sessions of each entry */
    size_t sharing_count;
    bool has_retired;
    uint64_t refusals;
} sessions_t;

/* NULL unless a session serves it. */
static inline server_agent_t *sessions_agent(const sessions_t *self, size_t index)
{
    server_agent_t *agent = index < self->agent_capacity ? self->agents[index] : NULL;
    return agent && agent->session ? agent : NULL;
}

/* Gives an agent its home, and its twin if there are twins. Place an entry's own agents before its spawned ones. */
server_agent_t *sessions_place(sessions_t *self, size_t index);

/* Who runs the session's process, unless a debugger does. NULL if it is external, or its node has yet to join. */
host_t *sessions_usual_host(sessions_t *self, const session_t *session);

/* From now on the entry's agents are placed thousands to a process, whatever its `per_process` says. It has no effect
 * once some of them share one. */
void sessions_crowd(sessions_t *self, size_t entry);

/* The session in which the agent is alone, made if need be. The agent does not move there. */
session_t *sessions_own(sessions_t *self, size_t index);

/* Forgets a removed agent, and retires its own session and its twin's. Those stay listed until the next sweep, since
 * the caller's callers may be using them. */
void sessions_vacate(sessions_t *self, size_t index);
void sessions_sweep(sessions_t *self);

void sessions_release(sessions_t *self);

/* By the name of its process; NULL for none. */
session_t *sessions_find(const sessions_t *self, const char *process);

/* Tells a peer on the agents' socket why its frame was not taken, and logs that. */
void sessions_refuse(sessions_t *self, const route_t *route, const char *reason, bool fatal);

/* Shows the user a line. With a session, the last lines of its log follow. */
void notify_user(const driver_t *driver, const session_t *session, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
