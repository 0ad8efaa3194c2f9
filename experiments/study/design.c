#include "experiments/study/design.h"

#include <math.h>
#include <muster/random.h>

enum { DEFAULT_CENTRE_RUNS = 4, DEFAULT_SAMPLES_PER_FACTOR = 10 };

/* Seeds have at most eleven digits, which a spreadsheet shows and saves without rounding. */
static const uint64_t seed_bound = 100000000000;

/* A place among the factors that have a range, each in half-ranges from its middle. */
typedef struct {
    double coded[STUDY_MAX_FACTORS];
    const char *kind;
} site_t;

typedef struct {
    site_t *items;
    size_t count;
} sites_t;

static sites_t central_composite(arena_t *arena, const study_t *study)
{
    const written_study_t *written = study->written;
    size_t corners = (size_t)1 << study->range_count;
    size_t axials = 2 * study->range_count;
    size_t count = corners + axials + (written->has_centre_runs ? (size_t)written->centre_runs : DEFAULT_CENTRE_RUNS);
    double reach = written->has_axial ? written->axial : sqrt(sqrt((double)corners)); /* rotatable */
    site_t *sites = ARENA_NEW(arena, site_t, count);
    for (size_t i = 0; i < count; i++) {
        sites[i].kind = i < corners ? "corner" : i < corners + axials ? "axial" : "centre";
    }
    for (size_t axis = 0; axis < study->range_count; axis++) {
        for (size_t i = 0; i < corners; i++) {
            sites[i].coded[axis] = (i >> axis) & 1 ? 1 : -1;
        }
        sites[corners + 2 * axis].coded[axis] = -reach;
        sites[corners + 2 * axis + 1].coded[axis] = reach;
    }
    return (sites_t){sites, count};
}

static sites_t latin_hypercube(arena_t *arena, const study_t *study)
{
    const written_study_t *written = study->written;
    size_t count = written->has_samples ? (size_t)written->samples : DEFAULT_SAMPLES_PER_FACTOR * study->range_count;
    site_t *sites = ARENA_NEW(arena, site_t, count);
    size_t *order = ARENA_NEW(arena, size_t, count);
    random_t random = {random_key(written->seed, "latin-hypercube", 0, 0), 0};
    for (size_t axis = 0; axis < study->range_count; axis++) {
        random_order(&random, order, count);
        for (size_t i = 0; i < count; i++) {
            sites[i].kind = "design";
            sites[i].coded[axis] = (2 * (double)order[i] + 1) / (double)count - 1;
        }
    }
    return (sites_t){sites, count};
}

static sites_t choose_sites(arena_t *arena, const study_t *study)
{
    switch (study->written->design) {
    case WRITTEN_DESIGN_CENTRAL_COMPOSITE:
        return central_composite(arena, study);
    case WRITTEN_DESIGN_LATIN_HYPERCUBE:
        return latin_hypercube(arena, study);
    default: {
        site_t *only = ARENA_NEW(arena, site_t, 1);
        only->kind = "design";
        return (sites_t){only, 1};
    }
    }
}

static point_t place(arena_t *arena, const study_t *study, const site_t *site)
{
    point_t point = {.kind = site->kind};
    for (size_t i = 0, axis = 0; i < study->factor_count; i++) {
        const factor_t *factor = &study->factors[i];
        if (factor->level_count > 0) {
            continue;
        }
        /* Rounding would give each end of an integer range only half its share of a hypercube's samples. */
        bool widens = factor->is_integer && study->written->design == WRITTEN_DESIGN_LATIN_HYPERCUBE;
        bool is_composite = study->written->design == WRITTEN_DESIGN_CENTRAL_COMPOSITE;
        point.off_centre |= (unsigned)(is_composite && site->coded[axis] != 0) << i;
        level_t *level = ARENA_NEW(arena, level_t, 1);
        *level = factor_at(factor, arena, site->coded[axis++] * (widens ? 1 + 1 / (factor->high - factor->low) : 1));
        point.levels[i] = level;
    }
    return point;
}

/* Whether two points have the same values for their ranges. Their levels are not filled in yet. */
static bool coincide(const study_t *study, const point_t *a, const point_t *b)
{
    for (size_t i = 0; i < study->factor_count; i++) {
        if (a->levels[i] && b->levels[i] && a->levels[i]->number != b->levels[i]->number) {
            return false;
        }
    }
    return true;
}

static void place_all(arena_t *arena, design_t *self, sites_t sites)
{
    for (size_t i = 0; i < sites.count; i++) {
        point_t *point = &self->points[i];
        *point = place(arena, self->study, &sites.items[i]);
        for (size_t j = i; j-- > 0 && point->copy == 0;) {
            point->copy = coincide(self->study, point, &self->points[j]) ? self->points[j].copy + 1 : 0;
        }
    }
}

/* Repeats the first `site_count` points for each combination of levels. */
static void cross(design_t *self, size_t site_count)
{
    const study_t *study = self->study;
    for (size_t index = 0; index < self->point_count; index++) {
        point_t point = self->points[index < site_count ? index : index - site_count];
        point.group = 0;
        for (size_t i = 0; i < study->factor_count; i++) {
            const factor_t *factor = &study->factors[i];
            if (factor->level_count > 0) {
                size_t level = index / self->strides[i] % factor->level_count;
                point.levels[i] = &factor->levels[level];
                point.group = factor->is_numeric ? point.group : point.group * factor->level_count + level;
            }
        }
        self->points[index] = point;
    }
}

static bool measure(design_t *self, size_t site_count, problem_t *problem)
{
    const study_t *study = self->study;
    self->point_count = site_count;
    self->group_count = 1;
    for (size_t i = study->factor_count; i-- > 0 && self->point_count <= DESIGN_MAX_POINTS;) {
        const factor_t *factor = &study->factors[i];
        if (factor->level_count > 0) {
            self->strides[i] = self->point_count;
            self->point_count *= factor->level_count;
            self->group_count *= factor->is_numeric ? 1 : factor->level_count;
        }
    }
    if (self->point_count > DESIGN_MAX_POINTS) {
        return study_reject(study, "factors", problem, "the design has more than %d points", DESIGN_MAX_POINTS);
    }
    if (self->group_count > DESIGN_MAX_GROUPS) {
        return study_reject(study, "factors", problem, "the factors that are no numbers have more than %d combinations",
                            DESIGN_MAX_GROUPS);
    }
    self->run_count = self->point_count * self->replications;
    return self->run_count <= DESIGN_MAX_RUNS ||
           study_reject(study, "replications", problem, "%zu runs are more than the limit of %d", self->run_count,
                        DESIGN_MAX_RUNS);
}

/* Each takes the value of its range that is farthest from the first point's. */
static void place_probes(design_t *self)
{
    const study_t *study = self->study;
    bool needs_them = study->written->design == WRITTEN_DESIGN_LATIN_HYPERCUBE && study->range_count > 1;
    for (size_t i = 0; needs_them && i < study->factor_count; i++) {
        if (study->factors[i].level_count > 0) {
            continue;
        }
        point_t *probe = &self->probes[self->probe_count++];
        double farthest = 0;
        *probe = self->points[0];
        for (size_t j = 1; j < self->point_count; j++) {
            double distance = fabs(self->points[j].levels[i]->number - self->points[0].levels[i]->number);
            probe->levels[i] = distance > farthest ? self->points[j].levels[i] : probe->levels[i];
            farthest = fmax(farthest, distance);
        }
    }
}

bool design_make(arena_t *arena, const study_t *study, design_t *out, problem_t *problem)
{
    *out = (design_t){.study = study, .replications = (size_t)study->written->replications};
    sites_t sites = choose_sites(arena, study);
    if (!measure(out, sites.count, problem)) {
        return false;
    }
    out->points = ARENA_NEW(arena, point_t, out->point_count);
    place_all(arena, out, sites);
    cross(out, sites.count);
    place_probes(out);
    return true;
}

value_t design_settings(const design_t *self, arena_t *arena, const point_t *point)
{
    buffer_t entries = {0};
    for (size_t i = 0; i < self->study->factor_count; i++) {
        const value_t *settings = &point->levels[i]->settings;
        buffer_append(&entries, settings->items, 2 * (size_t)settings->count * sizeof(value_t));
    }
    value_t all = value_map((const value_t *)(void *)entries.data, entries.size / (2 * sizeof(value_t)));
    all = settings_in_order(arena, &all);
    buffer_release(&entries);
    return all;
}

int64_t design_seed(const design_t *self, size_t run)
{
    int64_t replication = (int64_t)design_replication_of(self, run);
    int64_t copy = (int64_t)design_point_of(self, run)->copy;
    return (int64_t)(random_key(self->study->written->seed, "study", replication, copy) % seed_bound);
}

const char *design_describe(const design_t *self, arena_t *arena, const point_t *point, bool group_only)
{
    const char *text = "";
    for (size_t i = 0; i < self->study->factor_count; i++) {
        const factor_t *factor = &self->study->factors[i];
        if (!group_only || !factor->is_numeric) {
            text = arena_format(arena, "%s%s%s=%s", text, text[0] ? ", " : "", factor->name, point->levels[i]->label);
        }
    }
    return text;
}

const point_t *design_group(const design_t *self, size_t group)
{
    const point_t *point = self->points;
    while (point->group != group) {
        point++;
    }
    return point;
}
