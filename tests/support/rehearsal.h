/* A whole deployment in one process: the real broker core, world and roles, with function calls for sockets. */
#pragma once

#include "environment/engine.h"

#include <muster/agent.h>

typedef struct {
    const char *role; /* as the scenario names it; NULL ends a list */
    const muster_role_t *table;
} understudy_t;

/* A message that was sent, with its content bound if the build knows its subject. */
typedef struct {
    message_t message;
    value_t whole; /* with the observer's notes */
    value_t lost;
} overheard_t;

typedef struct {
    muster_engine_t *engine;
    broker_t *broker;
    bool forgetful; /* each turn runs in a new agent, as if every process were killed after every turn */
    overheard_t *log;
    size_t log_count;

    /* The rest is the rehearsal's own. */
    const world_t *world;
    const understudy_t *understudies;
    struct runtime **agents;
    size_t agent_count;
    int64_t revision;
    size_t log_capacity;
    arena_t arena;
    arena_t log_arena;
} rehearsal_t;

/* `scenario` is YAML, whose paths start from launch/scenarios. An agent whose role has no understudy answers every turn
 * with nothing, unless rehearsal_say() speaks for it. NULL, with the cause, for a scenario that is refused. */
rehearsal_t *rehearsal_try(const world_t *world, const understudy_t *understudies, const char *scenario,
                           problem_t *problem);

/* The same, but a refusal fails the test. */
rehearsal_t *rehearsal_new(const world_t *world, const understudy_t *understudies, const char *scenario);

/* A shipped scenario, such as "goal-game", with `PATH=VALUE` overrides; NULL ends them. */
rehearsal_t *rehearsal_shipped(const world_t *world, const understudy_t *understudies, const char *name, ...);

/* A second rehearsal that goes on from a snapshot of the first. */
rehearsal_t *rehearsal_fork(const rehearsal_t *self);

/* Fails the test if the world's audit does. It stops early if the world is finished. */
void rehearsal_run(rehearsal_t *self, int64_t ticks);

/* Applies an event between ticks, in YAML without its tick: "{kill: red-soldier-1}". */
bool rehearsal_event(rehearsal_t *self, const char *event, problem_t *problem);

/* The same, but a refusal fails the test. */
void rehearsal_apply(rehearsal_t *self, const char *event);

/* Posts an outbox, a YAML list of messages, as `agent`, between ticks, and runs the rounds that follow from it. */
void rehearsal_say(rehearsal_t *self, const char *agent, const char *outbox);

/* The same for one message to the environment. Returns the reason if it is turned down, and otherwise NULL. */
const char *rehearsal_tell(rehearsal_t *self, const char *agent, const char *performative, const char *subject,
                           const char *content);

/* The log holds every message but the routine ones. The first of these finds the latest match, or NULL. A NULL
 * argument matches anything. */
const message_t *rehearsal_last(const rehearsal_t *self, const char *sender, const char *performative,
                                const char *subject);
size_t rehearsal_count(const rehearsal_t *self, const char *sender, const char *performative, const char *subject);
void rehearsal_clear_log(rehearsal_t *self);

/* These last as long as the rehearsal. The first follows a dotted path, and fails the test if it leads nowhere. */
const value_t *rehearsal_metric(rehearsal_t *self, const char *path);
const value_t *rehearsal_memory(rehearsal_t *self, const char *agent);
const entity_t *rehearsal_entity(rehearsal_t *self, const char *name);

/* A metric that must be a number, and one that must be a whole number. */
double rehearsal_measure(rehearsal_t *self, const char *path);
int64_t rehearsal_tally(rehearsal_t *self, const char *path);

void rehearsal_destroy(rehearsal_t **self);
