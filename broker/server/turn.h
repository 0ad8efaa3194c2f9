/* What the server keeps for an agent in a process, and the state of its turn in the open round. None of it affects the
 * run.
 *
 *   event      from               to
 *   queue      IDLE               QUEUED
 *   sent       QUEUED             SENT, or RECHECKING if the agent's previous turn went out first (recheck.h)
 *   requeue    SENT, RECHECKING   QUEUED    the connection dropped, the answer was invalid, or the recheck is done
 *   settle     any                IDLE      it has answered, gone down, or moved to another session */
#pragma once

#include "broker/server/recheck.h"

typedef enum { AGENT_IDLE, AGENT_QUEUED, AGENT_SENT, AGENT_RECHECKING } agent_turn_t;

/* Since the last completed turn or outside call. While a call is open, a turn clears only the losses. */
typedef struct {
    int errors; /* crashes, exits, missed deadlines and invalid answers */
    int losses; /* kills from outside and dropped connections */
} failures_t;

typedef struct session session_t;

typedef struct server_agent {
    size_t index;              /* in the broker; NOBODY for a vacant place, whose agent has been removed */
    struct server_agent *twin; /* under `--verify`, answers each of this agent's turns again in a fresh process */
    bool is_twin;
    session_t *home;    /* the process that the scenario gives it, which it may share; NULL if it is loaded */
    size_t place;       /* among the agents of its home */
    session_t *own;     /* where it is alone: its home, or else a session made for a debugger */
    session_t *session; /* whichever of the two serves it now, or NULL for neither */

    agent_turn_t turn;
    size_t position;       /* in its session's queue, once sent */
    bool needs_memory;     /* its process's copy may differ from the broker's */
    bool needs_reset;      /* its next turn tells a shared process to set it up anew */
    bool was_loaded;       /* until its next hello: it has had no process, so it has lost no hidden state */
    int64_t resets;        /* how often that was asked for */
    int64_t restarts_seen; /* the broker's `restarts_asked`, as last acted on */
    failures_t failures;
    recheck_t recheck;
    const wire_done_t *answer; /* in the open round, under `--verify` */
    arena_t answer_arena;
} server_agent_t;

/* One session's turns in the open round. An agent stays listed when it settles, even if it has moved elsewhere. */
typedef struct {
    server_agent_t **agents;
    size_t count, capacity;
    size_t next;       /* none before this position is QUEUED */
    size_t owed_count; /* those that are not IDLE */
    size_t sent_count; /* those that are SENT or RECHECKING */
    bool one_by_one;   /* the process failed with several turns, so the rest go singly to find the agent at fault */
    const server_agent_t *interrupted; /* was killed or moved in mid-turn, so the process may be stuck in that turn */
} turn_queue_t;

/* `may_be_listed` is for an agent that may have been in this queue earlier in the round. */
void turn_queue(server_agent_t *agent, bool may_be_listed);
void turn_sent(server_agent_t *agent, bool is_recheck); /* the agent is at its queue's `next` */
void turn_requeue(server_agent_t *agent);
void turn_requeue_all(session_t *session);
void turn_settle(server_agent_t *agent);

static inline bool turn_is_sent(const server_agent_t *agent)
{
    return agent->turn == AGENT_SENT || agent->turn == AGENT_RECHECKING;
}

static inline const agent_entry_t *agent_entry(const server_agent_t *agent, const broker_t *broker)
{
    return broker->plan->roster.actors[agent->index].entry;
}
