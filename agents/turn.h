/* Runs a role's code for one turn, in the order that <muster/agent.h> promises. */
#pragma once

#include "agents/answer.h"
#include "agents/configuration.h"
#include "agents/inbox.h"

/* What an agent is given in one turn. */
typedef struct {
    int64_t tick;
    int64_t round;
    uint64_t key; /* of its random numbers */
    bool is_first;
    inbox_t inbox;  /* a message has a `content` of its handler's type, or else `fields` */
    bytes_t memory; /* encoded, and read anew each turn, exactly as a restarted process would read it */
} turn_t;

/* The instance has been prepared. `memory` gets the new memory, or stays empty if that has not changed. False if the
 * memory cannot be read, or an agent with a logger has misused the library. */
bool turn_play(const muster_role_t *role, const instance_t *instance, const turn_t *given, arena_t *arena,
               answer_t *answer, buffer_t *memory, problem_t *problem);
