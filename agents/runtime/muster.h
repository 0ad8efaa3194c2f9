/* The C agent library. A role is one table, and `main` is one call:
 *
 *   int main(void) { return muster_main(&soldier_role); }
 *
 * An answer may depend on the configuration, the memory and the turn alone. A process may be killed between any two
 * instructions, and the next one is handed the same three. So whatever must last goes in `turn->memory`, chance comes
 * from `turn->random`, and the role reads no clock and no file. `muster run --verify` checks that.
 * Under `per_process` one process plays many agents, each with its own configuration, cache and memory. */
#pragma once

#include "common/random.h"
#include "concepts/core.h"
#include "concepts/wire.h"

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

    /* Lists for protocols.h, each ended by a zeroed entry. */
    const struct muster_timer *timers;
    const struct muster_contract *contracts;
    const type_t *const *topics;
} muster_role_t;

/* Joins the deployment that the MUSTER_* variables name, and takes turns until it ends. Returns an exit status. */
int muster_main(const muster_role_t *role);

/* These copy the content at once. `conversation` may be NULL. */
void muster_send(muster_turn_t *turn, performative_t performative, const char *receiver, const char *conversation,
                 content_t content);
void muster_reply(muster_turn_t *turn, const muster_message_t *message, performative_t performative, content_t content);
void muster_refuse(muster_turn_t *turn, const muster_message_t *message, const char *reason);

/* From the next tick on, `topic` arrives as an inform every `every` ticks. */
void muster_subscribe(muster_turn_t *turn, const type_t *topic, int64_t every);
void muster_unsubscribe(muster_turn_t *turn, const type_t *topic);

/* The environment's directory. The answer to a search is an `inform providers`. */
void muster_offer_service(muster_turn_t *turn, const char *service);
void muster_withdraw_service(muster_turn_t *turn, const char *service);
void muster_find_service(muster_turn_t *turn, const char *service);

/* Sets or adds to a number among the run's metrics. */
void muster_report(muster_turn_t *turn, const char *name, double value, report_mode_t mode);

enum { MUSTER_NEVER = -1 };

/* Asks for a turn at `tick` even without mail, in place of any earlier wish. A past tick means the next one. */
void muster_wake_at(muster_turn_t *turn, int64_t tick);

/* The whole ticks nearest to a time, and at least one. */
int64_t muster_ticks(const muster_config_t *config, double seconds);

/* Writes a line for `muster logs`. A turn that is run again logs again. */
void muster_log(const muster_turn_t *turn, const char *format, ...) __attribute__((format(printf, 2, 3)));
