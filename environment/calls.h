/* Has the engine's outside calls run, or takes their outcomes from an earlier run. */
#pragma once

#include "broker/core/call_queue.h"

#include <muster/engine.h>

/* A zeroed engine_calls_t is ready. */
typedef struct {
    call_queue_t queue;
    bool keeps_outcomes;
    bool is_following;
    buffer_t outcomes; /* that it has kept, or follows */
    size_t followed;   /* how many of those bytes are used up */
    muster_engine_interrupter_t *interrupter;
    void *interrupter_context;
} engine_calls_t;

typedef enum { CALLS_DONE, CALLS_INTERRUPTED, CALLS_FAILED } calls_result_t;

/* After a round: starts the calls that there is room for. */
void engine_calls_start(muster_engine_t *self);

/* Before a tick, and in a hold: takes the outcomes that have come, and waits for those that the broker awaits. */
calls_result_t engine_calls_collect(muster_engine_t *self, problem_t *problem);

void engine_calls_release(engine_calls_t *self);
