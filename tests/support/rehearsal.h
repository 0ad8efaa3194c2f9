/* The public engine for tests: a failure fails the test, and the messages are kept in a log. */
#pragma once

#include <muster/engine.h>

/* A message that was sent, with its content bound if the world knows its subject. */
typedef struct {
    message_t message;
    value_t notes;
} logged_t;

typedef struct {
    muster_engine_t *engine;
    logged_t *log; /* every message but the routine ones */
    size_t log_count;
    size_t log_capacity;
    arena_t arena; /* lasts as long as the rehearsal */
} rehearsal_t;

/* `scenario` is YAML, whose paths start from the folder of the shipped scenarios. An agent that is not among `players`
 * is silent, unless rehearsal_say() speaks for it. NULL, with the cause, for a scenario that is refused. */
rehearsal_t *rehearsal_try(const world_t *world, const muster_engine_player_t *players, const char *scenario,
                           problem_t *problem);

/* The same, but a refusal fails the test. */
rehearsal_t *rehearsal_new(const world_t *world, const muster_engine_player_t *players, const char *scenario);

/* A shipped scenario's name, or a path, with `PATH=VALUE` overrides; NULL ends them. */
rehearsal_t *rehearsal_shipped(const world_t *world, const muster_engine_player_t *players, const char *name, ...);

/* The same for a long game, in which starting threads for every round would take longer than playing. It has one
 * thread, unless MUSTER_FULL_SIZE is set. */
rehearsal_t *rehearsal_long(const world_t *world, const muster_engine_player_t *players, const char *name, ...);

/* A second rehearsal that goes on from a snapshot of the first. */
rehearsal_t *rehearsal_fork(const rehearsal_t *self);

/* Fails the test if the world's audit does. It stops early if the world is finished. */
void rehearsal_run(rehearsal_t *self, int64_t ticks);

/* Applies an event, such as "{kill: ann}", which must not be refused. */
void rehearsal_apply(rehearsal_t *self, const char *event);

/* Posts an outbox, a YAML list of messages, as `agent`, between ticks, and runs the rounds that follow from it. */
void rehearsal_say(rehearsal_t *self, const char *agent, const char *outbox);

/* The same for one message to the environment. Returns the reason if it is turned down, and otherwise NULL. */
const char *rehearsal_tell(rehearsal_t *self, const char *agent, const char *performative, const char *subject,
                           const char *content);

/* The first of these finds the latest match in the log, or NULL. A NULL argument matches anything. */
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
