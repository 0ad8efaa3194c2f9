/* All that a study concludes, for the terminal, the JSON and the report to show. */
#pragma once

#include "experiments/study/means.h"
#include "experiments/study/surface.h"

typedef struct {
    const char *metric;
    size_t lacking;   /* runs that worked, and do not have it */
    const char *text; /* its first value that is text, or NULL */
    span_t data;
    estimate_t overall;
    effect_t effects[STUDY_MAX_FACTORS];
    contrasts_t contrasts;
    surface_t *surfaces; /* by model, then by group; none if the metric never varies */
    size_t surface_count;
} finding_t;

/* Warnings about the study as a whole. */
typedef struct {
    unsigned no_effect; /* as no_effect_factors() has them */
    const char *warnings[STUDY_MAX_FACTORS + 3];
    size_t warning_count;
} caveats_t;

caveats_t caveats_of(arena_t *arena, const store_t *store, const table_t *table);

/* One for each metric. */
const finding_t *findings_of(arena_t *arena, const table_t *table, models_t models);
