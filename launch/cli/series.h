/* A run's metrics over time, as a CSV file that grows with the run: a row for each sample, and a column for each
 * dotted path. A metric that first appears in mid-run gets a new column, which is empty in the earlier rows. */
#pragma once

#include "common/value.h"

typedef struct series series_t;

/* Replaces an older series, but no other kind of file. NULL on failure. */
series_t *series_open(const char *path, problem_t *problem);

/* A tick that is not later than the last one is passed over, as when the environment recovers. */
bool series_add(series_t *self, int64_t tick, const value_t *metrics, problem_t *problem);

void series_destroy(series_t **self);
