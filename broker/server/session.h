/* A session is the server's side of one process, which serves one agent or several. It outlasts the process: a
 * replacement has the same session and a new token. None of it affects the run.
 *
 *   event          from           to
 *   started        any            STARTING
 *   adopted        any            ADOPTED, STOPPING, STOPPED or EXITED, as the host reports; but a running process
 *                                 that has already said hello to this server keeps its state
 *   connected      IDLE, live     CONNECTED
 *   disconnected   CONNECTED      DISCONNECTED
 *   stopping       live           STOPPING
 *   exited         live           EXITED
 *                  STOPPING       STOPPED
 *   reset          any            IDLE
 *
 * The live states are STARTING, ADOPTED, CONNECTED and DISCONNECTED. Whenever a session leaves CONNECTED, the turns
 * that it was sent are queued again. */
#pragma once

#include "broker/core/entries.h"
#include "broker/server/transport.h"
#include "broker/server/turn.h"

typedef enum {
    SESSION_IDLE,         /* has had no process under its present host */
    SESSION_STARTING,     /* its host has been told to start one */
    SESSION_ADOPTED,      /* its process was already running, and has yet to say hello to this server */
    SESSION_CONNECTED,    /* has said hello, and takes turns */
    SESSION_DISCONNECTED, /* its process may still be there, and say hello again */
    SESSION_STOPPING,     /* its host has been told to end the process */
    SESSION_STOPPED,      /* and has done so */
    SESSION_EXITED,       /* the process ended by itself, or was killed from outside */
} session_state_t;

/* The CONNECTED sessions, in the order of their routes. */
typedef struct {
    const driver_t *driver;
    session_t **items;
    size_t count, capacity;
} connections_t;

struct session {
    char *process; /* its name: AGENT or AGENT.verify; sessions.h has those of shared ones */
    size_t index;
    size_t entry; /* its place in the scenario */
    bool is_shared;
    bool is_twin;
    bool is_used;            /* a shared twin has answered in this tick */
    session_t *twin;         /* under `--verify`, of a process that a model's agents share */
    bool is_retired;         /* its one agent has been removed, and it is about to be freed */
    server_agent_t **agents; /* one that a debugger has taken keeps its place */
    size_t agent_count, agent_capacity;
    connections_t *connections;
    host_t *host;    /* NULL for an external agent that is started by hand, or not yet */
    bool is_on_node; /* it has no host either until that node has joined */
    size_t node;

    session_state_t state;
    token_t token;
    int64_t pid;
    int64_t hello_pid; /* differs from the host's `pid` behind a wrapper script */
    int64_t hellos;    /* from all of its processes */
    int64_t restarts;
    double ended_cpu_s;  /* of its earlier processes */
    failures_t failures; /* those that happened with no turn sent */

    route_t route;
    route_t early_route; /* set when a debugged agent reconnects to a new environment before `muster debug` does */
    const link_grant_t *grant;
    int64_t revision;       /* of the configuration that it was last sent */
    uint64_t configuration; /* a hash of that, which a change for other agents leaves alone */
    turn_queue_t turns;
    bool owes_outcome; /* of an outside call */

    double since;       /* when the present wait for it began */
    double probed_at;   /* when the server last looked for the reason */
    bool was_suspended; /* at that look */
    double told_at;     /* when the user was last told of a wait; 0 for never */

    /* For a confined entry: when the wait for its next completed turn began, whatever became of its processes since. */
    bool has_advanced;
    double stalled_at;
    int errors_in_run; /* of its agents, while confined */
};

void session_started(session_t *self, token_t token);
void session_adopted(session_t *self, const link_child_t *child);
void session_connected(session_t *self, const delivery_t *hello, int64_t pid);
void session_disconnected(session_t *self);
void session_stopping(session_t *self);
void session_exited(session_t *self);
void session_reset(session_t *self, host_t *host, const char *token);

/* Its next process may run another program, which need not answer as the last one did. */
void session_cancel_rechecks(session_t *self);

/* Whether it serves an agent that is up. */
bool session_is_needed(const session_t *self, const broker_t *broker);

/* False if a key may not take all of its agents. */
bool session_check_grant(const session_t *self, const broker_t *broker, const link_grant_t *grant, problem_t *problem);

/* NULL for none. */
session_t *connections_find(const connections_t *self, const route_t *route);

static inline bool session_is_live(const session_t *self)
{
    return self->state >= SESSION_STARTING && self->state <= SESSION_DISCONNECTED;
}

/* Whether its present process has said hello. */
static inline bool session_has_joined(const session_t *self)
{
    return self->state == SESSION_CONNECTED || self->state == SESSION_DISCONNECTED;
}

static inline host_kind_t session_host(const session_t *self)
{
    return self->host ? self->host->kind : HOST_NONE;
}

static inline const agent_entry_t *session_entry(const session_t *self, const broker_t *broker)
{
    return &broker->plan->scenario->agents.items[self->entry];
}

static inline bool session_is_confined(const session_t *self, const broker_t *broker)
{
    return entry_is_confined(session_entry(self, broker));
}

/* Whether somebody else than the supervisor starts its process. */
static inline bool session_is_external(const session_t *self, const broker_t *broker)
{
    return plan_is_external(broker->plan, session_entry(self, broker)) &&
           (self->is_shared || !plan_own_program(broker->plan, self->agents[0]->index));
}

/* Whether the scenario gives its agents this process. Otherwise it was made for a debugger. */
static inline bool session_is_home(const session_t *self)
{
    return self->is_shared || self->agents[0]->home == self;
}

/* NULL if the place is vacant, or while another session serves its agent. */
static inline server_agent_t *session_agent(const session_t *self, size_t place)
{
    return self->agents[place]->session == self ? self->agents[place] : NULL;
}

static inline const char *agent_name(const server_agent_t *agent, const broker_t *broker)
{
    return agent->is_twin ? agent->session->process : broker_name(broker, agent->index);
}
