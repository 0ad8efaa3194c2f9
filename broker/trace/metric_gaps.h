/* Notes, tick by tick, which metrics differ between two runs. */
#pragma once

#include <muster/value.h>

enum { METRIC_GAPS_MAX = 10000 };

typedef struct {
    const char *name; /* its dotted path */
    int64_t from_tick;
    value_t values[2]; /* at the end, which may be equal again; nil for a run that lacks it */
} metric_gap_t;

/* Ready once it has its arena. */
typedef struct {
    arena_t *arena;
    bool skips_lone; /* a metric that only one run has is no difference, as between two versions of Muster */
    metric_gap_t *items;
    size_t count, capacity;
    bool has_more;
    buffer_t path;
} metric_gaps_t;

/* With `is_last`, it keeps the values too. */
void metric_gaps_add(metric_gaps_t *self, int64_t tick, const value_t metrics[2], bool is_last);

void metric_gaps_release(metric_gaps_t *self);
