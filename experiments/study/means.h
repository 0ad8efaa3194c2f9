/* A metric's means, and its differences between levels. Runs that share a seed are not independent, so each
 * replication gives one figure, and the interval comes from the spread of those. */
#pragma once

#include "experiments/study/student.h"
#include "experiments/study/table.h"

#define ANY_GROUP SIZE_MAX

/* The points that a mean is taken over. A central composite design has each value of a range with other settings of
 * the rest, so a mean over all would credit one factor with the effects of the others. */
typedef enum {
    AMONG_ALL,
    AMONG_AXIS, /* the other ranges are at their middles */
    AMONG_CORNERS,
    AMONG_NONE,
} among_t;

typedef struct {
    const level_t *level;
    among_t among;
    estimate_t estimate;
} level_mean_t;

/* The means at each value of one factor. A number's come in rising order, those of its axis before the corners'. */
typedef struct {
    level_mean_t *items;
    size_t count;
} effect_t;

/* `level` less `baseline`, over the pairs of runs that agree in their seed and all other factors. */
typedef struct {
    const factor_t *factor;
    const level_t *level, *baseline;
    estimate_t estimate;
} contrast_t;

typedef struct {
    contrast_t *items;
    size_t count;
} contrasts_t;

estimate_t means_overall(const table_t *table, size_t metric);
estimate_t means_at_point(const table_t *table, size_t metric, size_t point);

/* Within one group of points, or ANY_GROUP. */
effect_t means_effect(arena_t *arena, const table_t *table, size_t metric, size_t factor, size_t group);

/* For each factor with levels: every pair of them, or when there are many, each against the first. */
contrasts_t means_contrasts(arena_t *arena, const table_t *table, size_t metric);
