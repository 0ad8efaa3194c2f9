/* Finds an outside call in a trace. */
#pragma once

#include "broker/trace/parting.h"

typedef struct {
    int64_t tick;
    const char *agent;
    const char *function;
} recorded_call_t;

/* By the id of its request. It moves the reader. */
bool recorded_call_find(trace_t *trace, arena_t *arena, int64_t id, recorded_call_t *out, problem_t *problem);

/* Rewords a parting at a message that is a call's outcome, or its request, as one at that call. Of an outcome, its
 * values are then {value} or {type, text}. It moves the readers. */
void recorded_call_name(arena_t *arena, trace_t *const traces[2], const side_t sides[2], parting_t *parting);
