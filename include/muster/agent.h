/* The C agent library. A role is one table, and `main` is one call:
 *
 *   int main(void) { return muster_main(&scout_role); }
 *
 * An answer may depend on the configuration, the memory and the turn alone. A process may be killed between any two
 * instructions, and the next one is handed the same three. So whatever must last goes in `turn->memory`, chance comes
 * from `turn->random`, and the role reads no clock and no file. `muster run --verify` checks that.
 * Under `per_process` one process plays many agents, each with its own configuration, cache and memory. */
#pragma once

#include "concepts/agenda.h"
#include "concepts/core.h"
#include "concepts/wire.h"

#include <muster/bind.h>
#include <muster/export.h>
#include <muster/maths.h>
#include <muster/random.h>

typedef message_t muster_message_t;

/* It lasts until the role is configured again. */
typedef struct {
    const char *name;
    const char *team; /* NULL for none */
    const wire_teammate_t *teammates;
    size_t teammate_count;
    double tick_rate;
    const void *settings;     /* the world's, as the role's `settings` type */
    const void *own_settings; /* from the agent's entry, as the role's `own_settings` type */
} muster_config_t;

typedef struct {
    int64_t tick;
    int64_t round;
    const muster_config_t *config;
    void *cache;     /* what the role's configure() built */
    void *memory;    /* the role's `memory` type, kept when the turn ends; it may point at anything of this turn */
    random_t random; /* keyed by seed, agent, tick and round */
    arena_t *arena;  /* for what lasts one turn */
    const struct muster_role *role;
    struct muster_answer *answer;
} muster_turn_t;

typedef struct {
    performative_t performative;
    const type_t *subject;
    void (*handle)(muster_turn_t *turn, const muster_message_t *message);
} muster_handler_t;

/* Any member may be left out. */
typedef struct muster_role {
    const type_t *settings;
    const type_t *own_settings;
    const type_t *memory;

    /* Builds what can be derived from the configuration, such as a graph from a map. NULL is failure. It runs in every
     * new process, and whenever a setting changes. */
    void *(*configure)(const muster_config_t *config, problem_t *problem);
    void (*release)(void *cache);

    /* A turn runs start() if it is the agent's first, a handler for each message in order, then act(). A handler
     * without a function ends the list. A message that none takes is answered with not-understood if it asks for an
     * answer, logged if it is an error, and otherwise dropped. */
    void (*start)(muster_turn_t *turn);
    const muster_handler_t *handlers;
    void (*act)(muster_turn_t *turn);

    /* For the timers and conversations below. Each list is ended by a zeroed entry. */
    const struct muster_timer *timers;
    const struct muster_contract *contracts;
    const type_t *const *topics;

    /* Promises that the role's functions write only to the turn, its memory and its cache. Under `--in-process` several
     * agents may then take their turns at once, on different threads. */
    bool is_thread_safe;

    /* The agents of an entry that live in one process share one cache, and configure() gets only what they have in
     * common: an empty name, and no teammates. A turn may use it as scratch space, unless the role is thread-safe. */
    bool shares_cache;

    const struct muster_script *script; /* for a role in another language; see <muster/script.h> */

    size_t message_size; /* the library's own: it is set in its copy of a table that has a shorter muster_message_t */

    const struct muster_function *functions; /* for outside calls; a zeroed entry ends the list */
    const struct muster_question *questions; /* for muster_request(); a zeroed entry ends the list */
} muster_role_t;

/* The structs of this header only ever gain members at their end. Whatever takes one from a program is a macro that
 * also passes these sizes, so that a later library treats the members that the program lacks as left out. */
typedef struct {
    size_t sizes, role, handler, timer, contract, config, message, function, question;
} muster_sizes_t;
#define MUSTER_SIZES \
    { \
        sizeof(muster_sizes_t), sizeof(muster_role_t), sizeof(muster_handler_t), sizeof(muster_timer_t), \
            sizeof(muster_contract_t), sizeof(muster_config_t), sizeof(muster_message_t), sizeof(muster_function_t), \
            sizeof(muster_question_t) \
    }

/* Joins the deployment that the MUSTER_* variables name, and takes turns until it ends. Returns an exit status. */
MUSTER_API int muster_main(const muster_role_t *role);
MUSTER_API int muster_main_sized(const muster_role_t *role, const muster_sizes_t *sizes);
#define muster_main(...) muster_main_sized(__VA_ARGS__, &(const muster_sizes_t)MUSTER_SIZES)

typedef struct {
    const muster_role_t *role;
    muster_sizes_t sizes;
} muster_role_module_t;

/* In place of that main(), `MUSTER_ROLE(scout_role);` makes a source that builds both as the role's program and as a
 * module that the engine can load (<muster/engine.h>). */
#define MUSTER_ROLE(table) \
    int main(void) \
    { \
        return muster_main(&(table)); \
    } \
    MUSTER_API const muster_role_module_t muster_role_module = {&(table), MUSTER_SIZES}

/* These copy the content at once. `conversation` may be NULL. */
MUSTER_API void muster_send(muster_turn_t *turn, performative_t performative, const char *receiver,
                            const char *conversation, content_t content);
MUSTER_API void muster_reply(muster_turn_t *turn, const muster_message_t *message, performative_t performative,
                             content_t content);
MUSTER_API void muster_refuse(muster_turn_t *turn, const muster_message_t *message, const char *reason);

/* For the other headers, such as `protocol` and `reply_by`. A draft needs a performative, a receiver and a content. */
MUSTER_API void muster_send_message(muster_turn_t *turn, const muster_message_t *draft);

/* To answer in a later turn, keep a promise in a field of the memory, whose type is `agenda-promise`. muster_agree()
 * also replies `agree`. muster_resolve() sends the answer, such as an inform or a failure. */
MUSTER_API muster_agenda_promise_t muster_defer(const muster_message_t *message);
MUSTER_API muster_agenda_promise_t muster_agree(muster_turn_t *turn, const muster_message_t *request);
MUSTER_API void muster_resolve(muster_turn_t *turn, const muster_agenda_promise_t *promise, performative_t performative,
                               content_t content);

/* From the next tick on, `topic` arrives as an inform every `every` ticks. */
MUSTER_API void muster_subscribe(muster_turn_t *turn, const type_t *topic, int64_t every);
MUSTER_API void muster_unsubscribe(muster_turn_t *turn, const type_t *topic);

/* The environment's directory. The answer to a search is an `inform providers`. */
MUSTER_API void muster_offer_service(muster_turn_t *turn, const char *service);
MUSTER_API void muster_withdraw_service(muster_turn_t *turn, const char *service);
MUSTER_API void muster_find_service(muster_turn_t *turn, const char *service);

/* Sets or adds to a number among the run's metrics. */
MUSTER_API void muster_report(muster_turn_t *turn, const char *name, double value, report_mode_t mode);

enum { MUSTER_NEVER = -1 };

/* Asks for a turn at `tick` even without mail, in place of any earlier wake time. A past tick means the next one. */
MUSTER_API void muster_wake_at(muster_turn_t *turn, int64_t tick);

/* The whole ticks nearest to a time, and at least one. */
MUSTER_API int64_t muster_ticks(const muster_config_t *config, double seconds);

/* Writes a line for `muster logs`. A turn that is run again logs again. */
MUSTER_API void muster_log(const muster_turn_t *turn, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Timers, and conversations that take more than one turn: requests, the contract net and subscriptions.
 *
 * They keep their state in the role's memory, which needs this field (any name will do):
 *
 *   agenda: {type: agenda, optional: true}
 *
 * The library wakes the agent whenever something falls due. A time is in ticks from now, and at least 1. A conversation
 * that a function returns lasts for the turn, or for as long as the memory points at it. */

/* An entry of the role's `timers`. */
typedef struct muster_timer {
    const char *name;
    void (*ring)(muster_turn_t *turn);
} muster_timer_t;

/* Setting a timer replaces its earlier setting. Timers ring after the turn's messages, and before act(). */
MUSTER_API void muster_after(muster_turn_t *turn, const char *timer, int64_t ticks);
MUSTER_API void muster_every(muster_turn_t *turn, const char *timer, int64_t ticks);
MUSTER_API void muster_cancel_timer(muster_turn_t *turn, const char *timer);

/* How a request, a query or an award has ended. */
typedef struct {
    const char *conversation;
    const void *asked;
    const muster_message_t *result; /* the first reply that gives a result of the expected concept, or NULL */
    /* The results, refusals and errors, in the order in which they were delivered. An error may be the environment's.
     * A reply has a `content` if it has the expected concept or is a `reason`, and otherwise only `fields`. */
    const muster_message_t *replies;
    size_t reply_count;
    const char *const *silent; /* those who had not ended their part when the time was up, by name */
    size_t silent_count;
    const char *const *agreed; /* those who sent `agree`, whatever followed */
    size_t agreed_count;
} muster_ending_t;

/* An entry of the role's `questions`. Without a `result`, an `inform reason` is expected. */
typedef struct muster_question {
    const type_t *subject;
    const type_t *result;
    void (*conclude)(muster_turn_t *turn, const muster_ending_t *ending);
} muster_question_t;

/* Sends a request or a query in a new conversation, which it returns.
 *
 * If the content's concept is among the role's `questions`, it follows FIPA's request or query protocol. conclude()
 * runs once, when every receiver has given a result, refused or failed, or after `timeout` ticks. The handlers get the
 * rest of the conversation, such as an `agree`.
 *
 * Otherwise all answers go to the handlers. If none has come after `timeout` ticks, the handlers get a `failure reason`
 * in that conversation, as if from the receiver. */
MUSTER_API const char *muster_request(muster_turn_t *turn, performative_t performative, const char *receiver,
                                      content_t content, int64_t timeout);

/* A call for proposals that has closed. */
typedef struct {
    const char *conversation;
    const void *task;
    const muster_message_t *proposals; /* in the order in which they were delivered */
    size_t proposal_count;
    const char *const *silent; /* the bidders that have not answered, by name */
    size_t silent_count;
    const char **rejection; /* decide() may store here what the losers are told, in place of "it goes to another" */
} muster_tender_t;

/* An entry of the role's `contracts`. The task's concept is carried by cfp and accept-proposal, and the proposal's by
 * propose. A role leaves out the functions of a side that it does not take, or takes with handlers of its own. */
typedef struct muster_contract {
    const type_t *task;
    const type_t *proposal;

    /* The caller's side. Returns the winner among the proposals, or NULL. The library answers them all. */
    const muster_message_t *(*decide)(muster_turn_t *turn, const muster_tender_t *tender);

    /* The bidder's side. Each returns NULL to go along, or the reason with which the library refuses. The first fills
     * in a zeroed proposal. */
    const char *(*bid)(muster_turn_t *turn, const muster_message_t *call, void *proposal);
    const char *(*perform)(muster_turn_t *turn, const muster_message_t *award);

    /* The concept of the inform with which the winner ends the contract. A bidder that names one sends it from
     * perform(), or later with muster_defer(). The library then gives perform()'s reason as a failure. */
    const type_t *result;

    /* The caller's side again. It runs once for each award, when the winner has answered, or after `result_timeout`
     * ticks: by default, as many as the call had. */
    void (*conclude)(muster_turn_t *turn, const muster_ending_t *ending);
    int64_t result_timeout;
} muster_contract_t;

/* Each sends a cfp in a new conversation, which it returns. The call closes when every bidder has proposed or refused,
 * or after `timeout` ticks. A group among the bidders, such as "role:porter", stands for its members that are up. The
 * library rejects later proposals. */
MUSTER_API const char *muster_call(muster_turn_t *turn, const char *const *bidders, size_t count, content_t task,
                                   int64_t timeout);
MUSTER_API const char *muster_call_team(muster_turn_t *turn, content_t task, int64_t timeout);

/* Whether a call for a task of this type is open. */
MUSTER_API bool muster_is_calling(const muster_turn_t *turn, const type_t *task);

/* Forgets the open calls for tasks of this type, without a decision. The proposals so far are rejected if the
 * contract has a conclude(), and otherwise get no answer. */
MUSTER_API void muster_abandon_calls(muster_turn_t *turn, const type_t *task);

/* Asks another agent for what it publishes on a topic, at most once in `every` ticks. */
MUSTER_API void muster_subscribe_to(muster_turn_t *turn, const char *publisher, const type_t *topic, int64_t every);
MUSTER_API void muster_unsubscribe_from(muster_turn_t *turn, const char *publisher, const type_t *topic);

/* Informs those who have subscribed to the content's concept, which must be among the role's `topics`. */
MUSTER_API void muster_publish(muster_turn_t *turn, content_t content);

/* Outside calls (docs/calls.md). Those that are open are kept in this field of the role's memory:
 *
 *   calls: {type: outside-calls, optional: true}
 */

/* How one has ended. It lasts for the turn. */
typedef struct {
    const char *conversation;
    const void *argument;
    const void *result;  /* NULL if it has failed */
    const char *failure; /* NULL, or why */
} muster_outcome_t;

/* An entry of the role's `functions`: slow or random code, which is run once and whose outcome is journaled. Either
 * type may be NULL for none. */
typedef struct muster_function {
    const char *name;
    const type_t *argument;
    const type_t *result;

    /* Runs on a thread of its own, beside turns and other calls, so it has neither the memory nor the cache. It fills
     * in `result`, which starts with its defaults and may point into `arena`, or returns false with the cause. */
    bool (*run)(const void *argument, void *result, arena_t *arena, problem_t *problem);

    /* The callback, in a later turn. */
    void (*finish)(muster_turn_t *turn, const muster_outcome_t *outcome);
} muster_function_t;

typedef enum { MUSTER_WORLD_WAITS, MUSTER_WORLD_GOES_ON } muster_waiting_t;

/* Has one of the role's `functions` run once this turn is over, in a new conversation, which it returns. */
MUSTER_API const char *muster_call_outside(muster_turn_t *turn, const char *function, content_t argument,
                                           muster_waiting_t waiting);
