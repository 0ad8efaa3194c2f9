/* What replayer.c, which follows a trace, shares with replayer_checks.c, which compares the run with it. */
#pragma once

#include "broker/trace/replayer.h"

struct replayer {
    const broker_t *broker;
    saved_following_t *following; /* the plan's */
    trace_t *trace;
    const trace_record_t *record;
    trace_change_t *restored; /* its changes */
    trace_change_t answer;    /* the one that `--answer` makes */
    int64_t tick;             /* the broker's when it was loaded */
    size_t turns;             /* of the record, that have been compared */
    arena_t tick_arena;
    problem_t verdict;
    problem_t state_difference;
    arena_t arena;
};

/* Each is about the present record. The second needs the one after it. */
void replayer_check_end_of_tick(replayer_t *self);
void replayer_check_metrics(replayer_t *self);

/* For a fork: notes whether the agents of the open round have the mail and the memories that they had in the trace. */
void replayer_check_round(replayer_t *self);
