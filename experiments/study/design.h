/* The points at which a study runs, and the seed of each run. Runs are numbered from 0, a replication at a time,
 * and the probes follow them. */
#pragma once

#include "experiments/study/study.h"

enum { DESIGN_MAX_POINTS = 10000, DESIGN_MAX_RUNS = 100000, DESIGN_MAX_GROUPS = 1000 };

typedef struct {
    const level_t *levels[STUDY_MAX_FACTORS];
    const char *kind;    /* "corner", "axial", "centre" or "design" */
    unsigned off_centre; /* in a central composite design, a bit for each factor that is not at its middle */
    size_t copy;         /* how many earlier points have the very same levels */
    size_t group;        /* points of one group agree in every factor that is no number */
} point_t;

typedef struct {
    const study_t *study;
    point_t *points;
    size_t point_count;
    size_t group_count;
    size_t replications;
    size_t run_count;
    size_t strides[STUDY_MAX_FACTORS]; /* from a point to the one with a factor's next level; 0 for a range */

    /* No two points of a Latin hypercube differ in one range alone. To tell whether a range has any effect, its probe
     * repeats the first run with only that range changed. Probes are no rows of the table. */
    point_t probes[STUDY_MAX_FACTORS];
    size_t probe_count;
} design_t;

bool design_make(arena_t *arena, const study_t *study, design_t *out, problem_t *problem);

static inline size_t design_all_runs(const design_t *self)
{
    return self->run_count + self->probe_count;
}

/* A probe has the index and the replication of the first run. */
static inline size_t design_index_of(const design_t *self, size_t run)
{
    return run < self->run_count ? run % self->point_count : 0;
}

static inline size_t design_replication_of(const design_t *self, size_t run)
{
    return run < self->run_count ? run / self->point_count : 0;
}

static inline const point_t *design_point_of(const design_t *self, size_t run)
{
    return run < self->run_count ? &self->points[run % self->point_count] : &self->probes[run - self->run_count];
}

/* What the factors set at a point, as settings_in_order() has it. */
value_t design_settings(const design_t *self, arena_t *arena, const point_t *point);

/* A replication's points share a seed. Each copy of a point has another, or it would repeat the same run. */
int64_t design_seed(const design_t *self, size_t run);

/* As in "rules=crisp, speed=2". With `group_only`, the numbers are left out. */
const char *design_describe(const design_t *self, arena_t *arena, const point_t *point, bool group_only);

/* The first point of a group. */
const point_t *design_group(const design_t *self, size_t group);
