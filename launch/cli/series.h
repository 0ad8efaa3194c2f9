/* A run's metrics over time, as a CSV file that grows with the run: a row for each sample, and a column for each
 * dotted path. A metric that first appears in mid-run gets a new column, which is empty in the earlier rows. */
#pragma once

#include <muster/value.h>

typedef struct series series_t;

/* For a run that begins at `first_tick`. Its first sample replaces a series that Muster wrote, unless that has earlier
 * ticks. Any other file is refused now. NULL on failure. */
series_t *series_open(const char *path, int64_t first_tick, problem_t *problem);

/* A tick that is not later than the last one is ignored, as when the environment recovers. */
bool series_add(series_t *self, int64_t tick, const value_t *metrics, problem_t *problem);

/* A new column means writing the whole file again, so rows may wait for series_flush(). This is when to call it, on
 * the clock of clock_now(); HUGE_VAL if none waits or `self` is NULL. */
double series_due_at(const series_t *self);
bool series_flush(series_t *self, problem_t *problem);

/* Flushes, and makes sure that the file is still there. */
bool series_finish(series_t *self, problem_t *problem);

void series_destroy(series_t **self);
