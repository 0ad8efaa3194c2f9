/* `muster replay --agent`: sends one process an agent's recorded turns, and compares its answers. There is no deadline,
 * and a process that joins in place of another gets the pending turn, so a debugger can stop and restart the agent. */
#pragma once

#include "broker/core/broker.h"

typedef struct {
    const char *trace;
    const char *agent;
    const char *endpoint;
    const char *token;
    int64_t end_tick;
} solo_setup_t;

/* Each is an exit status too. */
typedef enum { SOLO_SAME, SOLO_DIFFERS, SOLO_BAD_INPUT } solo_result_t;

/* `broker` rests at the trace's snapshot. SIGTERM tells it that the agent's program has ended. If every answer is the
 * same, `summary` gets a line of JSON. */
solo_result_t solo_run(broker_t *broker, const solo_setup_t *setup, buffer_t *summary, problem_t *problem);
