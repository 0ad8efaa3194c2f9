/* What all the runs of a study gave, and runs.csv. */
#pragma once

#include "experiments/study/store.h"

typedef struct {
    const char *error; /* NULL for a run that succeeded */
    bool is_missing;
    int64_t ticks;
    const char *digest;
    const char **texts; /* by metric; NULL where it is no text */
    bool has_calls;
    const char *ill_typed; /* the first such message, or NULL */
} row_t;

typedef struct {
    const design_t *design;
    row_t *rows;        /* of the probes too */
    double **metrics;   /* by metric, then by run; NaN where a run failed or has no such number */
    bool *is_yes_or_no; /* by metric */
    size_t failed;
    size_t missing; /* runs without a result */
} table_t;

table_t table_load(arena_t *arena, const store_t *store);

void table_write_csv(const table_t *self, buffer_t *out);
