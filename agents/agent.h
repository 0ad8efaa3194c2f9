/* A role between frames: welcome in, turn in, done out. It plays one agent, or all those that the welcome names. It has
 * no socket, so a test can drive it. */
#pragma once

#include <muster/agent.h>

typedef struct agent agent_t;

agent_t *agent_new(const muster_role_t *role);

/* Takes a `welcome` frame. Hosted agents are each configured in their next turn, so that a failure has an owner. */
bool agent_configure(agent_t *self, bytes_t welcome, problem_t *problem);

/* Takes a `turn` frame for the agent at `place`, which is 0 unless there are several, and appends the `done` frame. */
bool agent_take_turn(agent_t *self, size_t place, bytes_t frame, buffer_t *done, problem_t *problem);

void agent_destroy(agent_t **self);
