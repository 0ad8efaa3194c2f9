/* The state that the server's parts share. */
#pragma once

#include "broker/link/link.h"
#include "broker/server/gate.h"
#include "broker/server/journal.h"
#include "broker/server/seats.h"
#include "broker/server/tap.h"
#include "broker/trace/recorder.h"
#include "broker/trace/replayer.h"
#include "ontology/batch.h"

enum { HOLD_NEVER = -1, RECEIPTS_KEPT = 64, CLIENTS_KEPT = 64, TRAIL_STEPS = 1 << 17 };

/* How far the run had come, and by which way. It is a mapped file, so it costs a few stores and outlives the process.
 */
typedef struct {
    int64_t tick;
    int64_t listeners;
    bool mustered;               /* every agent has joined once */
    int64_t steps;               /* of the trail, that a recovery must repeat */
    int64_t most_steps;          /* that it has ever had, which tells what the ring has lost */
    uint32_t trail[TRAIL_STEPS]; /* a ring: the run's hash after each turn, and after each move of the environment */
} mark_t;

/* The outcome of a command, kept so that a repeat of it is answered and not applied. */
typedef struct {
    token_t id;
    char *error;
    buffer_t replies;
    size_t reply_count;
} receipt_t;

typedef struct {
    broker_t *broker;
    const link_setup_t *setup;
    link_t *link;
    arena_t arena;        /* for the life of the server */
    arena_t frame_arena;  /* for the frame in hand */
    arena_t answer_arena; /* for one answer within it */
    buffer_t encoded;
    batch_t batch;

    void *context;
    void *agents;
    void *control;
    gate_t gate;
    tap_t tap;
    recorder_t *recorder; /* either may be NULL */
    replayer_t *replayer;
    trace_place_t trace_place; /* as the checkpoint had it */

    seats_t seats;
    host_t supervisor; /* the head of the list of hosts */
    size_t owed_count;
    bool round_announced;
    int64_t presence_seen;
    int64_t revision_seen;
    size_t vocabularies_seen;
    uint64_t refusals;

    journal_t journal;
    mark_t *mark;
    int64_t steps;     /* along the mark's trail */
    bool missed_steps; /* which the ring had lost */
    bool recovering;
    receipt_t receipts[RECEIPTS_KEPT]; /* a ring */
    size_t receipt_count;
    int64_t injected_id;
    receipt_t *collecting; /* takes the replies to the user during an errand */
    double checkpoint_at;
    int64_t checkpoint_steps;
    bool checkpoint_wanted;
    bool checkpoint_failing;
    struct waiter *waiters;
    route_t clients[CLIENTS_KEPT]; /* a ring of those last replied to */
    size_t reply_count;

    /* As the tick under way began, for the summary of a run that stops before it ends. */
    buffer_t settled_metrics;
    int64_t settled_messages;

    int64_t hold_at; /* the clock goes no further than this tick */
    double speed;    /* times the scenario's rate; 0 is unpaced */
    bool stopping;
    bool failed;
    problem_t failure;
} server_t;

/* Tells the user. With a house, its last log lines are shown too. */
void server_notice(server_t *self, const house_t *house, const char *format, ...) __attribute__((format(printf, 3, 4)));

/* Ends the run with an error. The first one counts. */
void server_fail(server_t *self, const char *format, ...) __attribute__((format(printf, 2, 3)));

void server_tell_host(server_t *self, const host_t *host, content_t content);

/* Tells a peer why its frame was not taken. */
void server_refuse(server_t *self, const route_t *route, const char *reason, bool fatal);

/* Asks whether a connection is still there, by sending it a harmless `identify`. */
bool server_reaches(server_t *self, const route_t *route);

/* The supervisor can always be reached. */
bool server_reaches_host(server_t *self, const host_t *host);

static inline bool server_is_held(const server_t *self)
{
    return self->hold_at != HOLD_NEVER && self->broker->tick >= self->hold_at;
}

static inline const agent_entry_t *server_entry(const server_t *self, const seat_t *seat)
{
    return self->broker->plan->roster.actors[seat->agent].entry;
}

static inline const char *server_name(const server_t *self, const seat_t *seat)
{
    return seat->twin ? seat->house->process : broker_name(self->broker, seat->agent);
}

/* The first of its agents that a key may not take, or NULL. */
const char *server_forbidden(const server_t *self, const link_grant_t *grant, const house_t *house);

/* Whether the house serves an agent that is up. */
bool server_needs(const server_t *self, const house_t *house);
