/* The broker's core: rounds, mail and the digest. It has no socket and no clock, so whatever drives it (the server, or
 * the engine's library) gets the same run from the same answers.
 *
 *   broker_begin_tick();
 *   while (phase != BROKER_RESTING) {
 *       give each awaited agent its turn (turns.h), and pass its answer to broker_accept();
 *       while (outside_is_awaited()) pass the outcome of an open call to outside_answer() (outside.h);
 *       broker_advance();
 *   }
 */
#pragma once

#include "broker/core/faults.h"
#include "broker/core/mailbox.h"
#include "broker/core/open_call.h"
#include "broker/core/plan.h"
#include "broker/core/timers.h"
#include "common/parallel.h"
#include "concepts/wire.h"

enum { WAKE_NEVER = -1, REPORTS_MAX = 1024, SANDBOX_MAX_REPORTS = 128 };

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

/* An agent's answer, with its messages checked. */
typedef struct {
    envelope_t *drafts;     /* which it owns */
    uint32_t draft_count;   /* of that list */
    uint32_t dropped_count; /* messages after those, which were beyond a limit */
    bytes_t memory;         /* canonical; empty for unchanged. It must last until the round has been applied. */
    bool has_wake;
    int64_t wake;
} response_t;

/* What the broker keeps for one agent, whatever becomes of its process. */
typedef struct {
    bool down; /* so is one that has been removed */
    bool first;
    bool woken;
    bool is_newborn;     /* spawned in this tick, so it has no turn yet */
    bool is_pending;     /* listed in the broker's `pending` */
    bool has_overflowed; /* the fault for its full mailbox has been made */
    uint16_t call_count; /* its open outside calls */
    turn_state_t turn;
    uint32_t inbox_count; /* the oldest mail, fixed when the round opens */
    int64_t wake;
    uint64_t stem; /* the hash of the seed and its name, from which each turn's random key comes */
    mailbox_t mailbox;
    buffer_t memory; /* an encoded map; empty before the first */
    response_t answer;

    broker_subscription_t *subscriptions;
    struct listing **services; /* directory.c owns them */
    struct learner *learner;   /* NULL unless it is one (learners.h) */
    uint32_t subscription_count;
    uint32_t service_count;
    uint32_t radio_count; /* its messages that the radio is still delaying */
    uint32_t radio_bytes;
    int64_t restarts_asked;
} broker_agent_t;

typedef struct {
    char name[NAME_MAX_LENGTH + 1];
    double value;
    size_t maker; /* 1 + the place of the sandboxed entry that first reported it, or 0 */
} reported_t;

/* Callbacks for whoever records or shows the run. Any may be NULL. */
typedef struct {
    /* Sees each message once, in the order of the ids. `notes` is a map with up to three keys: `lost`, the agents that
     * the radio kept it from; `undelivered`, why it reached no mailbox or not all; and, on an error, `rejected`, the
     * ill-typed message that it answers. */
    void (*message)(void *context, envelope_t *envelope, const value_t *notes);

    /* An agent's turn is about to be applied, and its inbox is still there. */
    void (*turn)(void *context, size_t agent);

    /* The turn has been applied. */
    void (*applied)(void *context, size_t agent);

    /* An agent's memory has changed. */
    void (*memory)(void *context, size_t agent);

    /* Agents have been added to the roster. */
    void (*added)(void *context);

    /* A command or an event has restarted an agent. */
    void (*restarted)(void *context, size_t agent);

    /* An agent has been spawned, or removed. Either may happen while a round is open or is being applied. */
    void (*born)(void *context, size_t agent);
    void (*removed)(void *context, size_t agent);

    /* The broker's `born` and `removed` are about to be settled (population.h), and still have their names. */
    void (*settling)(void *context);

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
    size_t agent_capacity;
    parallel_backoff_t backoff;
    size_t threads;    /* the most that a loop over agents may use */
    bool splits_all;   /* uses them even where that is slower, to show that the run stays the same */
    problem_t failure; /* why the world has failed the run, or empty; ask broker_is_sound() */

    bool has_sandbox; /* on any entry */

    size_t awaited[2];  /* by side of a match: whom the world has awaited in all of this tick, or NOBODY */
    int64_t waited[2];  /* how many of the last ticks, in a row, have ended so */
    int64_t held_up[2]; /* the ticks by which its waits have passed MATCH_FREE_TICKS */

    int64_t tick; /* the ticks completed, and so the number of the one under way */
    int64_t round;
    broker_phase_t phase;
    bool is_applying; /* within broker_advance(), while the answers take effect */
    int64_t rounds_left;
    agent_list_t called;  /* the agents that have a turn in this round */
    agent_list_t pending; /* those that may need one in the next round */
    agent_list_t due;     /* for whoever takes from the timers */
    timers_t alarms;      /* their wake times */
    timers_t percepts;    /* when their subscriptions are next due */

    agent_list_t order;     /* under random activation: this tick's, */
    size_t activated_count; /* how many of it have acted, */
    agent_list_t postponed; /* and whose mail waits for the next tick, as the rounds ran out */

    agent_list_t born; /* since they were last settled */
    agent_list_t removed;
    size_t population;   /* the agents that have not been removed */
    size_t memory_bytes; /* of all their memories */
    size_t learner_count;

    uint64_t step_stem;
    uint64_t sense_stem;
    uint64_t handle_stem;

    int64_t messages;          /* the last id stamped */
    uint64_t digest;           /* as the last tick ended */
    uint64_t chain;            /* the digest, and all that has happened since */
    int64_t revision;          /* grows whenever the configuration of any agent changes */
    int64_t scenario_revision; /* its value after the last `set` or `add` */
    int64_t *team_revisions;   /* for each entry, its value after the last birth or removal in that entry's team */
    size_t team_revision_capacity;
    int64_t presence_changes;
    faults_t faults;
    int64_t ill_typed; /* messages that the ontology refused */

    outside_t outside;
    reported_t *reports;
    size_t report_count;
    void *directory;               /* a search tree of all listings, by service and then by agent */
    struct delayed_list *incoming; /* for each agent, what the radio is delaying; it may end before the roster */
    size_t incoming_capacity;
    timers_t arrivals;             /* when the first of each list is due */
    size_t delayed_count;          /* of all the lists */
    struct partitions *partitions; /* NULL until they are needed */
    uint32_t *event_order;         /* likewise: the places of the scenario's events, by tick */
    size_t events_passed;          /* how many of those lie in the past */

    pool_stock_t *pool_stock;
    pool_t *pools; /* one for each thread */
    size_t pool_count;
    void *recipients; /* of a message to a group */
    size_t recipient_capacity;

    arena_t scratch;     /* lasts until the round has been applied */
    arena_t frame_arena; /* lasts while one frame is parsed */
    buffer_t encoded;
} broker_t;

/* At tick 0, with no observer. `plan` must outlive it. */
broker_t *broker_new(plan_t *plan);
void broker_destroy(broker_t **self);

/* The agent is no learner any more, if it was one. */
void broker_drop_learner(broker_t *self, size_t agent);

/* Between rounds: makes room for the agents that have been added to the roster. */
void broker_follow_roster(broker_t *self);

/* Makes room for an agent of the roster, and gives it what it starts with. The second frees all that it holds. */
void broker_set_up_agent(broker_t *self, size_t index);
void broker_release_agent(broker_t *self, size_t index);

/* Subscribes an agent to its role's percept alone, or to nothing. */
void broker_reset_subscriptions(broker_t *self, size_t index);

/* Has the next round and the next tick look at an agent that may have missed its mail, its waking or its percepts. */
void broker_look_at(broker_t *self, size_t index);

/* Both need a resting broker. They open a round, which may turn out to have no turns. */
void broker_begin_tick(broker_t *self);
void broker_begin_delivery(broker_t *self);

/* Keeps an awaited agent's answer for the end of the round. Threads may call it at once for different agents. */
static inline void broker_accept(broker_t *self, size_t index, const response_t *response)
{
    self->agents[index].answer = *response;
    self->agents[index].turn = TURN_ANSWERED;
}

/* The agent's turn in the open round, if it has one, will have no effect. */
void broker_void_turn(broker_t *self, size_t index);

/* Once nobody is awaited: applies the answers, then opens the next round or comes to rest. */
void broker_advance(broker_t *self);

/* These hash bytes or a number into the digest of the tick under way. */
void broker_hash(broker_t *self, bytes_t bytes);
void broker_hash_number(broker_t *self, uint64_t number);

/* False once the world has failed the run. Ask after every step; the run must not go on, nor be saved. */
bool broker_is_sound(const broker_t *self, problem_t *problem);

/* Fails the run, unless it has failed already. */
void broker_fail(broker_t *self, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* How many threads are worth using on so many agents. */
size_t broker_threads_for(const broker_t *self, size_t count);

/* Makes sure that there is a pool for each of so many threads. */
void broker_reserve_pools(broker_t *self, size_t threads);

/* Whether the world says that the run is over. */
bool broker_is_finished(const broker_t *self);

/* After a tick: checks the world's invariants, if it has any. */
bool broker_audit(const broker_t *self, problem_t *problem);

/* The world's metrics, with the agents' under "reports" if there are any. */
value_t broker_metrics(const broker_t *self, arena_t *arena);

/* The world's scene as a list, and its scenery. */
value_t broker_entities(const broker_t *self, arena_t *arena);
value_t broker_scenery(const broker_t *self, arena_t *arena);

/* Appends that list as MessagePack. */
void broker_encode_entities(const broker_t *self, arena_t *arena, buffer_t *out);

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

/* The `revision` at which the configuration of an entry's agents last changed. */
static inline int64_t broker_entry_revision(const broker_t *self, size_t entry)
{
    int64_t of_team = entry < self->team_revision_capacity ? self->team_revisions[entry] : 0;
    return of_team > self->scenario_revision ? of_team : self->scenario_revision;
}

static inline void broker_note_pending(broker_t *self, size_t agent)
{
    if (!self->agents[agent].is_pending) {
        self->agents[agent].is_pending = true;
        agent_list_add(&self->pending, agent);
    }
}

static inline const char *broker_name(const broker_t *self, size_t agent)
{
    return self->plan->roster.actors[agent].name;
}
