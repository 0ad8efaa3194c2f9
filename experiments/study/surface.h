/* One model, fitted to one metric over the runs of one group. */
#pragma once

#include "experiments/study/model.h"
#include "experiments/study/span.h"
#include "experiments/study/table.h"

typedef struct {
    const model_t *model;
    size_t group;
    double *observed;
    size_t count; /* of runs that have the metric */
    bool is_fitted;
    regression_t fit;
    regression_t coded; /* the same surface, in coded units */
    span_t data;
    span_t predicted;    /* over the design region */
    const char *warning; /* NULL when there is nothing to warn of */
} surface_t;

surface_t surface_fit(arena_t *arena, const table_t *table, size_t metric, const model_t *model, size_t group);

/* The indexes of the terms, from the greatest coded coefficient to the least, and then the constant's. */
const size_t *surface_strongest_first(const surface_t *self, arena_t *arena);

/* Every factor at the middle of its range. */
position_t surface_centre(const study_t *study);
