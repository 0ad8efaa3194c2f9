/* Runs a role on frames: it takes `welcome` and `turn`, and returns `done`. It plays one agent, or all those that the
 * welcome names. It has no socket, so an agent's process and a rehearsal both use it. */
#pragma once

#include "agents/call_pool.h"

typedef struct runtime runtime_t;

/* `role` has this version's layout; see tables.h. */
runtime_t *runtime_new(const muster_role_t *role);

/* Takes a `welcome` frame. If it names several agents, each is configured in its next turn, so that a failure can be
 * blamed on the right one. */
bool runtime_configure(runtime_t *self, bytes_t welcome, problem_t *problem);

/* Takes a `turn` frame for the agent at `place`, which is 0 unless there are several, and appends the `done` frame. */
bool runtime_take_turn(runtime_t *self, size_t place, bytes_t frame, buffer_t *done, problem_t *problem);

/* Takes a `call` frame. False only if it cannot be read, or the agent cannot be configured. */
bool runtime_start_call(runtime_t *self, bytes_t frame, problem_t *problem);
call_pool_t *runtime_calls(const runtime_t *self);

void runtime_destroy(runtime_t **self);
