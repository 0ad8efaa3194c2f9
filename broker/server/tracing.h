/* The trace that the run records, and the one that it replays. Each function fails the run if it goes wrong. */
#pragma once

#include "broker/server/run.h"
#include "broker/trace/recorder.h"
#include "broker/trace/replayer.h"

typedef struct {
    const broker_t *broker;
    run_t *run;
    const char *record_path; /* or NULL */

    trace_place_t place;  /* as the checkpoint had it */
    recorder_t *recorder; /* either may be NULL */
    replayer_t *replayer;
} tracing_t;

/* Opens the trace to record, unless it is open. That replaces an earlier file, so call it only when the run is about
 * to change: a run that fails to start must leave the old trace alone. */
void tracing_begin(tracing_t *self);

/* Writes what has been recorded. Call it between ticks. */
void tracing_flush(tracing_t *self);

/* Fails a replay that has differed from its trace. */
void tracing_check_replay(tracing_t *self, bool at_end);

void tracing_finish(tracing_t *self);
