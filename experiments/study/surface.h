/* One model, fitted to one metric over the runs of one group. */
#pragma once

#include "experiments/study/model.h"
#include "experiments/study/table.h"

#include <math.h>

typedef struct {
    double low, high;
} span_t;

static inline span_t span_with(span_t self, double value)
{
    return (span_t){fmin(self.low, value), fmax(self.high, value)};
}

#define SPAN_EMPTY ((span_t){HUGE_VAL, -HUGE_VAL})

typedef struct {
    const model_t *model;
    size_t group;
    double *observed;
    size_t count; /* of runs that have the metric */
    bool is_fitted;
    regression_t fit;
    span_t data;
    span_t predicted;    /* over the design region */
    const char *warning; /* NULL when there is nothing to warn of */
} surface_t;

surface_t surface_fit(arena_t *arena, const table_t *table, size_t metric, const model_t *model, size_t group);

/* The chance of a coefficient so far from 0 if its term had no effect; NaN when the fit cannot tell. */
double surface_p_value(const surface_t *self, size_t term);

/* Every factor at the middle of its range. */
position_t surface_centre(const study_t *study);
