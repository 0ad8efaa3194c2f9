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
} replay_agent_setup_t;

/* Each is an exit status too. */
typedef enum { REPLAY_SAME, REPLAY_DIFFERS, REPLAY_BAD_INPUT } replay_result_t;

/* `broker` rests at the trace's snapshot. SIGTERM tells it that the agent's program has ended. If every answer is the
 * same, `summary` gets a line of JSON. */
replay_result_t replay_agent(broker_t *broker, const replay_agent_setup_t *setup, buffer_t *summary,
                             problem_t *problem);
