/* One thing that a study varies: over a range of numbers, or over levels. */
#pragma once

#include "experiments/batch/settings.h"

enum { FACTOR_MAX_PATHS = SETTINGS_MAX_PATHS };

typedef struct {
    const char *label;
    double number;    /* of a numeric factor */
    value_t settings; /* a map from dotted paths to values */
} level_t;

typedef struct {
    const char *name;
    const value_t *source;
    value_t paths;   /* a list of those that take the factor's value */
    value_t touched; /* a map whose keys are all the paths that it may set */
    bool is_numeric; /* models take it as a number; otherwise each level has a model of its own */
    bool is_integer;
    double low, high;
    level_t *levels;
    size_t level_count; /* 0 for a range, from which the design picks */
} factor_t;

/* With `as_levels`, a range becomes evenly spaced levels. */
bool factor_read(arena_t *arena, const char *name, const value_t *source, bool as_levels, factor_t *out,
                 problem_t *problem);

/* The level that lies `coded` half-ranges from the middle of the range. */
level_t factor_at(const factor_t *self, arena_t *arena, double coded);

static inline double factor_middle(const factor_t *self)
{
    return (self->low + self->high) / 2;
}
