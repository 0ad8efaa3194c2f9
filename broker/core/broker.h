/* The broker's core: rounds, mail and the digest. It has no socket and no clock, so whatever drives it (the server, or
 * the engine's library) gets the same run from the same answers.
 *
 *   broker_begin_tick();
 *   while (phase != BROKER_RESTING) {
 *       give each awaited agent its turn (turns.h), and pass its answer to broker_answer();
 *       broker_advance();
 *   }
 */
#pragma once

#include "broker/core/faults.h"
#include "broker/core/mailbox.h"
#include "broker/core/plan.h"
#include "broker/core/timers.h"
#include "concepts/wire.h"

enum { WAKE_NEVER = -1, REPORTS_MAX = 1024 };

typedef enum {
    BROKER_RESTING,    /* between ticks */
    BROKER_DELIVERING, /* between ticks, in rounds that carry only an injected message and what follows from it */
    BROKER_TICKING,
} broker_phase_t;

typedef enum { TURN_NONE, TURN_AWAITED, TURN_ANSWERED } turn_state_t;

/* An agent's subscription to a percept of the world. */
typedef struct {
    const type_t *topic;
    int64_t every;
    int64_t next;
} broker_subscription_t;

typedef struct {
    char name[NAME_MAX_LENGTH + 1];
} offered_service_t;

/* An answer that has been accepted. It lies in the broker's scratch arena, or in one that lasts as long. */
typedef struct {
    const value_t *outbox;   /* messages that are still to be checked, or NULL */
    const message_t *drafts; /* messages that have been checked */
    size_t draft_count;
    bytes_t memory; /* canonical; empty for unchanged */
    bool has_wake;
    int64_t wake;
} response_t;

/* What the broker keeps for one agent, whatever becomes of its process. */
typedef struct {
    bool down;
    bool first;
    int64_t wake;
    buffer_t memory; /* an encoded map; empty before the first */
    mailbox_t mailbox;
    broker_subscription_t *subscriptions;
    size_t subscription_count;
    offered_service_t *services;
    size_t service_count;

    turn_state_t turn;
    size_t inbox_count; /* the oldest mail, fixed when the round opens */
    bool woken;
    bool outbox_unpacked; /* the fast parser has had its one try; each takes memory until the round ends */
    response_t answer;
    uint64_t stem; /* the hash of the seed and its name, from which each turn's random key comes */

    size_t radio_count; /* its messages that the radio is still delaying */
    size_t radio_bytes;
    int64_t restarts_asked;
} broker_agent_t;

/* A message that the radio is delaying. */
typedef struct {
    int64_t due;
    size_t sender;
    size_t receiver;
    envelope_t *envelope;
} delayed_t;

typedef struct {
    char name[NAME_MAX_LENGTH + 1];
    double value;
} reported_t;

/* Callbacks for whoever records or shows the run. Any may be NULL. */
typedef struct {
    /* Sees each message once, in the order of the ids. Its encoding has up to three more keys: `lost`, the agents that
     * the radio kept it from; `undelivered`, why it reached no mailbox or not all; and, on an error, `rejected`, the
     * ill-typed message that it answers. */
    void (*message)(void *context, const message_t *message, bytes_t annotated);

    /* An agent's turn is about to be applied, and its inbox is still there. */
    void (*turn)(void *context, size_t agent);

    /* The turn has been applied. */
    void (*applied)(void *context, size_t agent);

    /* An agent's memory has changed. */
    void (*memory)(void *context, size_t agent);

    /* Agents have been added to the roster. */
    void (*added)(void *context);

    /* One of the scenario's events has been applied or refused. */
    void (*event)(void *context);

    /* A fault has been added to the list. */
    void (*fault)(void *context, const fault_t *fault);

    /* A line for the user: a scenario's event was refused, or an agent sent the run's first ill-typed message. */
    void (*warning)(void *context, const char *text);
    void *context;
} observer_t;

typedef struct {
    plan_t *plan;
    observer_t observer;
    broker_agent_t *agents; /* in the roster's order */
    size_t agent_count;

    int64_t tick; /* the ticks completed, and so the number of the one under way */
    int64_t round;
    broker_phase_t phase;
    int64_t rounds_left;
    size_t *called; /* the agents that have a turn in this round */
    size_t called_count;
    size_t awaited_count;
    timers_t mail;     /* agents that may need a turn in the next round */
    timers_t alarms;   /* their wake times */
    timers_t percepts; /* when their subscriptions are next due */
    uint64_t sense_stem;
    uint64_t handle_stem;

    int64_t messages; /* the last id stamped */
    uint64_t digest;  /* as the last tick ended */
    uint64_t chain;   /* the digest, and all that has happened since */
    int64_t revision; /* grows with each change of the settings or the roster */
    int64_t presence_changes;
    faults_t faults;
    int64_t ill_typed; /* messages that the ontology refused */

    reported_t *reports;
    size_t report_count;
    delayed_t *delayed;
    size_t delayed_count;
    size_t delayed_capacity;

    arena_t scratch;     /* lasts until the round has been applied */
    arena_t frame_arena; /* lasts while one frame is parsed */
    buffer_t encoded;
} broker_t;

/* At tick 0, with no observer. `plan` must outlive it. */
broker_t *broker_new(plan_t *plan);
void broker_destroy(broker_t **self);

/* Between rounds: makes room for the agents that have been added to the roster. */
void broker_follow_roster(broker_t *self);

/* Both need a resting broker. They open a round, which may turn out to have no turns. */
void broker_begin_tick(broker_t *self);
void broker_begin_delivery(broker_t *self);

/* Keeps an awaited agent's answer for the end of the round. It borrows from `done`, which must therefore lie in
 * `scratch` or last as long. An answer that breaks a limit is refused whole, and the agent is still awaited. */
bool broker_answer(broker_t *self, size_t index, const wire_done_t *done, problem_t *problem);

/* The same for one that turns_unpack_done() has read. */
void broker_accept(broker_t *self, size_t index, const response_t *response);

/* Once nobody is awaited: applies the answers, then opens the next round or comes to rest. */
void broker_advance(broker_t *self);

/* Hashes bytes into the digest of the tick under way. */
void broker_hash(broker_t *self, bytes_t bytes);

/* Whether the world says that the run is over. */
bool broker_is_finished(const broker_t *self);

/* After a tick: checks the world's invariants, if it has any. */
bool broker_audit(const broker_t *self, problem_t *problem);

/* The world's metrics, with the agents' under "reports" if there are any. */
value_t broker_metrics(const broker_t *self, arena_t *arena);

/* The world's scene as a list, and its scenery. */
value_t broker_entities(const broker_t *self, arena_t *arena);
value_t broker_scenery(const broker_t *self, arena_t *arena);

/* Replaces an agent's memory, and tells the observer. */
void broker_set_memory(broker_t *self, size_t agent, bytes_t encoded);

/* Keeps a fault unless the run has one like it, and tells the observer. The second makes one of this tick. */
void broker_add_fault(broker_t *self, const fault_t *fault);
void broker_fault(broker_t *self, fault_kind_t kind, const char *agent, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* The tick at which an agent that has a turn will wake, unless its answer names one. */
static inline int64_t broker_standing_wake(const broker_agent_t *self)
{
    return self->woken ? WAKE_NEVER : self->wake;
}

static inline const char *broker_name(const broker_t *self, size_t agent)
{
    return self->plan->roster.actors[agent].name;
}
