/* Compares two traces over the ticks that both have. It holds one tick of each, however long they are. */
#pragma once

#include "broker/trace/metric_gaps.h"
#include "broker/trace/parting.h"

typedef struct {
    int64_t tick;
    parting_t parting; /* its kind is NULL if there is none */
} dated_parting_t;

typedef struct {
    int64_t first_tick, last_tick;
    bool compares_digests;
    dated_parting_t first;  /* where the traces part */
    dated_parting_t effect; /* if that is a setting or a command: the first message, memory or state that differs */
    metric_gap_t *gaps;     /* in the order of their names */
    size_t gap_count;
    bool has_more_gaps; /* than METRIC_GAPS_MAX */
} diff_t;

/* `labels` are as in "in a.trace". False if a trace is corrupt, or if they share no tick. */
bool diff_traces(arena_t *arena, trace_t *const traces[2], const char *const labels[2], diff_t *out,
                 problem_t *problem);
