#include "experiments/study/means.h"

#include <math.h>
#include <muster/alloc.h>
#include <stdlib.h>

enum { MAX_LEVELS_FOR_ALL_PAIRS = 5 };

static bool are_zeros_and_ones(const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (values[i] > 0 && values[i] != 1) {
            return false;
        }
    }
    return true;
}

/* For a share of yeses. Student's interval would reach below 0 or above 1, and has no width when all answers agree. */
static estimate_t with_wilson_interval(estimate_t share)
{
    static const double z_95 = 1.959963984540054;
    if (share.count > 1) {
        double weight = z_95 * z_95 / (double)share.count;
        double margin = sqrt(weight * (share.mean * (1 - share.mean) + weight / 4));
        share.low = share.mean > 0 ? (share.mean + weight / 2 - margin) / (1 + weight) : 0;
        share.high = share.mean < 1 ? (share.mean + weight / 2 + margin) / (1 + weight) : 1;
    }
    return share;
}

/* With `back`, it estimates the difference between each run and the one that many points before it. */
static estimate_t estimate_over(const table_t *table, size_t metric, const size_t *points, size_t count, size_t back)
{
    const design_t *design = table->design;
    double *means = alloc_zeroed(design->replications, sizeof *means);
    for (size_t replication = 0; replication < design->replications; replication++) {
        const double *values = table->metrics[metric] + replication * design->point_count;
        size_t used = 0;
        double sum = 0;
        for (size_t i = 0; i < count; i++) {
            double value = values[points[i]] - (back ? values[points[i] - back] : 0);
            sum += isnan(value) ? 0 : value;
            used += isnan(value) ? 0 : 1;
        }
        means[replication] = used ? sum / (double)used : (double)NAN;
    }
    estimate_t estimate = student_estimate(means, design->replications);
    bool is_share = table->is_yes_or_no[metric] && !back;
    if (is_share && (estimate.low == estimate.high || are_zeros_and_ones(means, design->replications))) {
        estimate = with_wilson_interval(estimate);
    } else if (is_share && estimate.count > 1) {
        estimate.low = fmax(estimate.low, 0);
        estimate.high = fmin(estimate.high, 1);
    }
    free(means);
    return estimate;
}

/* The caller frees them. */
static size_t *points_of(const design_t *design, size_t group, size_t *count)
{
    size_t *points = alloc_zeroed(design->point_count, sizeof *points);
    *count = 0;
    for (size_t i = 0; i < design->point_count; i++) {
        if (group == ANY_GROUP || design->points[i].group == group) {
            points[(*count)++] = i;
        }
    }
    return points;
}

estimate_t means_overall(const table_t *table, size_t metric)
{
    size_t count = 0;
    size_t *points = points_of(table->design, ANY_GROUP, &count);
    estimate_t estimate = estimate_over(table, metric, points, count, 0);
    free(points);
    return estimate;
}

estimate_t means_at_point(const table_t *table, size_t metric, size_t point)
{
    return estimate_over(table, metric, &point, 1, 0);
}

typedef struct {
    const design_t *design;
    size_t factor;
} ranking_t;

static double rank_of(const ranking_t *ranking, size_t point)
{
    const factor_t *factor = &ranking->design->study->factors[ranking->factor];
    const level_t *level = ranking->design->points[point].levels[ranking->factor];
    return factor->is_numeric ? level->number : (double)(level - factor->levels);
}

static among_t among_of(const ranking_t *ranking, size_t point)
{
    const study_t *study = ranking->design->study;
    if (study->written->design != WRITTEN_DESIGN_CENTRAL_COMPOSITE || study->factors[ranking->factor].level_count > 0) {
        return AMONG_ALL;
    }
    unsigned off_centre = ranking->design->points[point].off_centre;
    unsigned own = 1U << ranking->factor;
    return (off_centre & ~own) == 0 ? AMONG_AXIS : off_centre & own ? AMONG_CORNERS : AMONG_NONE;
}

/* 0 for points that share a mean. */
static double gap_between(const ranking_t *ranking, size_t a, size_t b)
{
    double gap = (double)among_of(ranking, a) - (double)among_of(ranking, b);
    return gap != 0 ? gap : rank_of(ranking, a) - rank_of(ranking, b);
}

static int compare_points(const void *left, const void *right, void *ranking)
{
    size_t a = *(const size_t *)left;
    size_t b = *(const size_t *)right;
    double gap = gap_between(ranking, a, b);
    return gap != 0 ? (gap > 0) - (gap < 0) : (a > b) - (a < b);
}

effect_t means_effect(arena_t *arena, const table_t *table, size_t metric, size_t factor, size_t group)
{
    ranking_t ranking = {table->design, factor};
    size_t count = 0;
    size_t *points = points_of(table->design, group, &count);
    qsort_r(points, count, sizeof *points, compare_points, &ranking);
    effect_t effect = {ARENA_NEW(arena, level_mean_t, count)};
    for (size_t first = 0, end = 0; first < count && among_of(&ranking, points[first]) != AMONG_NONE; first = end) {
        while (end < count && gap_between(&ranking, points[end], points[first]) == 0) {
            end++;
        }
        effect.items[effect.count++] =
            (level_mean_t){table->design->points[points[first]].levels[factor], among_of(&ranking, points[first]),
                           estimate_over(table, metric, points + first, end - first, 0)};
    }
    free(points);
    return effect;
}

static contrast_t contrast(const table_t *table, size_t metric, size_t factor, size_t level, size_t baseline)
{
    const design_t *design = table->design;
    const factor_t *varied = &design->study->factors[factor];
    size_t *points = alloc_zeroed(design->point_count, sizeof *points);
    size_t count = 0;
    for (size_t i = 0; i < design->point_count; i++) {
        if (design->points[i].levels[factor] == &varied->levels[level]) {
            points[count++] = i;
        }
    }
    estimate_t estimate = estimate_over(table, metric, points, count, (level - baseline) * design->strides[factor]);
    free(points);
    return (contrast_t){varied, &varied->levels[level], &varied->levels[baseline], estimate};
}

contrasts_t means_contrasts(arena_t *arena, const table_t *table, size_t metric)
{
    const study_t *study = table->design->study;
    size_t room = 0;
    for (size_t factor = 0; factor < study->factor_count; factor++) {
        room += study->factors[factor].level_count * MAX_LEVELS_FOR_ALL_PAIRS;
    }
    contrasts_t contrasts = {ARENA_NEW(arena, contrast_t, room)};
    for (size_t factor = 0; factor < study->factor_count; factor++) {
        size_t count = study->factors[factor].level_count;
        for (size_t baseline = 0; baseline < (count <= MAX_LEVELS_FOR_ALL_PAIRS ? count : 1); baseline++) {
            for (size_t level = baseline + 1; level < count; level++) {
                contrasts.items[contrasts.count++] = contrast(table, metric, factor, level, baseline);
            }
        }
    }
    return contrasts;
}
