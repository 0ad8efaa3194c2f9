/* Stands between a sandboxed agent and the environment, which so has one well-behaved connection whatever the agent
 * does with its socket. It passes on only an agent's frames, under the agent's own name, and not many more than the
 * environment has asked for. */
#pragma once

#include <muster/problem.h>

enum { RELAY_SPARE_FRAMES = 1000 }; /* that an agent may send unasked */

typedef struct relay relay_t;

typedef struct {
    const char *inner; /* the address to listen on */
    const char *outer; /* the environment's */
    const char *name;
    const char *token;
} relay_options_t;

/* NULL on failure. */
relay_t *relay_open(relay_options_t options, problem_t *problem);

/* Passes frames on until `descriptor` is readable. False, with what the agent did, if that has flooded it. */
bool relay_run(relay_t *self, int descriptor, problem_t *problem);
