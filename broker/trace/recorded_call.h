/* Finds an outside call in a trace. */
#pragma once

#include "broker/trace/reader.h"

typedef struct {
    int64_t tick;
    const char *agent;
    const char *function;
} recorded_call_t;

/* By the id of its request. It moves the reader. */
bool recorded_call_find(trace_t *trace, arena_t *arena, int64_t id, recorded_call_t *out, problem_t *problem);

bool message_is_call(const message_t *message);

/* Whether it is the result or the failure of the call that it replies to. */
bool message_is_outcome(const message_t *message);
