/* Runs a role on frames: it takes `welcome` and `turn`, and returns `done`. It plays one agent, or all those that the
 * welcome names. It has no socket, so an agent's process and the engine both use it. */
#pragma once

#include <muster/agent.h>

typedef struct runtime runtime_t;

/* `role` has this version's layout; see tables.h. */
runtime_t *runtime_new(const muster_role_t *role);

typedef struct {
    void (*log)(void *context, const char *agent, const char *text); /* may be NULL */
    void *context;
} runtime_host_t;

static inline void runtime_host_log(const runtime_host_t *self, const char *agent, const char *text)
{
    if (self->log) {
        self->log(self->context, agent, text);
    }
}

/* For a runtime that shares its process with other things, and so must neither print nor exit. muster_log() then goes
 * to `host`, which must outlive it, and a misuse of the library fails the turn. */
void runtime_embed(runtime_t *self, const runtime_host_t *host);

/* Takes a `welcome` frame. If it names several agents, each is configured in its next turn, so that a failure can be
 * blamed on the right one. */
bool runtime_configure(runtime_t *self, bytes_t welcome, problem_t *problem);

/* Takes a `turn` frame for the agent at `place`, which is 0 unless there are several, and appends the `done` frame. */
bool runtime_take_turn(runtime_t *self, size_t place, bytes_t frame, buffer_t *done, problem_t *problem);

void runtime_destroy(runtime_t **self);
