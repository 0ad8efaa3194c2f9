/* Plays agents inside the engine. They are given what their processes would be, and so give the same answers. */
#pragma once

#include "agents/call_pool.h"
#include "environment/globals.h"
#include "environment/lane.h"

#include <muster/engine.h>
#include <muster/language.h>

/* Says whose code one thread is running. Each has a cache line to itself. */
typedef struct {
    _Alignas(64) _Atomic uint32_t entry; /* its place in the scenario plus one, or 0 for none */
    _Atomic uint32_t count;              /* grows with each call */
} turn_mark_t;

/* Both take NULL. */
static inline void turn_mark_begin(turn_mark_t *self, size_t entry)
{
    if (self) {
        atomic_store_explicit(&self->count, atomic_load_explicit(&self->count, memory_order_relaxed) + 1,
                              memory_order_relaxed);
        atomic_store_explicit(&self->entry, (uint32_t)entry + 1, memory_order_relaxed);
    }
}

static inline void turn_mark_end(turn_mark_t *self)
{
    if (self) {
        atomic_store_explicit(&self->entry, 0, memory_order_relaxed);
    }
}

/* The agents that a batch plays, ahead of any of the caller's choices. */
typedef struct {
    bool (*includes)(const void *context, const actor_t *agent); /* NULL for nobody */
    const void *context;
    muster_engine_player_t choice;
} learners_t;

/* A zeroed players_t is ready, and has no choices. It must not move once it has played. */
typedef struct {
    const muster_engine_player_t *choices; /* the caller's list */
    muster_sizes_t sizes;                  /* of the caller's role tables */
    const muster_language_t *language;     /* NULL, or what finds the scripted roles */
    learners_t learners;
    logger_t logger;
    /* NULL, or it is given each answer of an agent that is not deterministic, as a `done` frame. */
    void (*keep_answer)(void *context, size_t agent, bytes_t frame);
    void *keeper;
    bool is_forgetful;
    turn_mark_t *marks; /* NULL, or one for each thread */

    struct played **of_agent; /* NULL until its first turn */
    size_t agent_capacity;
    struct player **of_entry; /* a list for each, with one for each role table that its agents have */
    size_t entry_capacity;
    int64_t revision;    /* of the configurations */
    int64_t tick, round; /* in which it has last played */
    struct worker *workers;
    size_t worker_count;
    call_pool_t *calls;
    arena_t arena;
} players_t;

/* Copies the list, which may be NULL. */
void players_choose(players_t *self, const muster_engine_player_t *choices, const muster_sizes_t *sizes);

/* Whether the agent is a learner or has a chosen player, and so does not play its entry's own role. */
bool players_replace(const players_t *self, const actor_t *agent);

/* Has a module play all agents of an entry. A turn fails if it changes `globals`, and they are small. */
bool players_assign(players_t *self, size_t entry, const muster_role_module_t *module, globals_t *globals,
                    problem_t *problem);

/* Checks that every agent can be played, also those that the scenario's events will add. */
bool players_check(players_t *self, const broker_t *broker, problem_t *problem);

/* The same for the agents of one `add`. Any other event passes. */
bool players_check_event(const players_t *self, const plan_t *plan, const event_t *event, problem_t *problem);

/* Answers those of `agents` that are awaited. Returns NOBODY, or the first that has failed; others may then still be
 * awaited too. */
size_t players_answer(players_t *self, broker_t *broker, const agent_list_t *agents, problem_t *problem);

/* Frees what it keeps for an agent that has been removed. */
void players_forget(players_t *self, size_t agent);

/* Starts an outside call in `calls`, unless that knows it already. */
void players_start_call(players_t *self, const broker_t *broker, const open_call_t *call);

void players_release(players_t *self);
