/* A role between frames: welcome in, turn in, done out. It has no socket, so a test can drive it. */
#pragma once

#include "agents/runtime/muster.h"

typedef struct agent agent_t;

agent_t *agent_new(const muster_role_t *role);

/* Both take the fields of a frame. The second appends the `done` frame. */
bool agent_configure(agent_t *self, const value_t *welcome, problem_t *problem);
bool agent_take_turn(agent_t *self, const value_t *fields, buffer_t *done, problem_t *problem);

void agent_destroy(agent_t **self);
