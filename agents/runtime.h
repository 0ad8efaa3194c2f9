/* Runs a role on frames: it takes `welcome` and `turn`, and returns `done`. It plays one agent, or all those that the
 * welcome names. It has no socket, so an agent's process and the engine both use it. */
#pragma once

#include <muster/agent.h>

typedef struct runtime runtime_t;

/* Where log lines go. `agent` is NULL for a warning of the engine's. */
typedef struct {
    void (*log)(void *context, const char *agent, const char *text); /* may be NULL */
    void *context;
} logger_t;

static inline void logger_write(const logger_t *self, const char *agent, const char *text)
{
    if (self->log) {
        self->log(self->context, agent, text);
    }
}

/* `role` has this version's layout; see tables.h. `logger` is NULL in an agent's own process. With one, the runtime is
 * embedded, and neither prints nor exits: muster_log() goes to the logger, which must outlive it, and a misuse of the
 * library fails the turn. */
runtime_t *runtime_new(const muster_role_t *role, const logger_t *logger);

/* Takes a `welcome` frame. If it names several agents, each is configured in its next turn, so that a failure can be
 * blamed on the right one. */
bool runtime_configure(runtime_t *self, bytes_t welcome, problem_t *problem);

/* Takes a `turn` frame for the agent at `place`, which is 0 unless there are several, and appends the `done` frame. */
bool runtime_take_turn(runtime_t *self, size_t place, bytes_t frame, buffer_t *done, problem_t *problem);

void runtime_destroy(runtime_t **self);
