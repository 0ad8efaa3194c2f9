/* A role between frames: welcome in, turn in, done out. It plays one agent, or all those that the welcome names. It has
 * no socket, so a test can drive it. */
#pragma once

#include <muster/agent.h>

typedef struct runtime runtime_t;

runtime_t *runtime_new(const muster_role_t *role);

/* Takes a `welcome` frame. Hosted agents are each configured in their next turn, so that a failure has an owner. */
bool runtime_configure(runtime_t *self, bytes_t welcome, problem_t *problem);

/* Takes a `turn` frame for the agent at `place`, which is 0 unless there are several, and appends the `done` frame. */
bool runtime_take_turn(runtime_t *self, size_t place, bytes_t frame, buffer_t *done, problem_t *problem);

void runtime_destroy(runtime_t **self);
