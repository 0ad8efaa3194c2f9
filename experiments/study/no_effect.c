#include "experiments/study/no_effect.h"

#include <muster/alloc.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const design_t *design;
    size_t factor;
} question_t;

/* 0 for runs that agree in their seed and in all other factors. */
static int compare_runs(const void *left, const void *right, void *context)
{
    const question_t *question = context;
    const design_t *design = question->design;
    size_t runs[] = {*(const size_t *)left, *(const size_t *)right};
    const point_t *a = design_point_of(design, runs[0]);
    const point_t *b = design_point_of(design, runs[1]);
    size_t seeds[] = {design_replication_of(design, runs[0]) * DESIGN_MAX_POINTS + a->copy,
                      design_replication_of(design, runs[1]) * DESIGN_MAX_POINTS + b->copy};
    int order = (seeds[0] > seeds[1]) - (seeds[0] < seeds[1]);
    for (size_t i = 0; order == 0 && i < design->study->factor_count; i++) {
        order = i == question->factor ? 0 : strcmp(a->levels[i]->label, b->levels[i]->label);
    }
    return order;
}

static bool has_no_effect(const table_t *table, size_t factor, size_t *runs, size_t count)
{
    question_t question = {table->design, factor};
    qsort_r(runs, count, sizeof *runs, compare_runs, &question);
    bool has_pair = false;
    for (size_t i = 1; i < count; i++) {
        if (compare_runs(&runs[i - 1], &runs[i], &question) != 0) {
            continue;
        }
        if (strcmp(table->rows[runs[i - 1]].digest, table->rows[runs[i]].digest) != 0) {
            return false;
        }
        has_pair = has_pair || strcmp(design_point_of(table->design, runs[i - 1])->levels[factor]->label,
                                      design_point_of(table->design, runs[i])->levels[factor]->label) != 0;
    }
    return has_pair;
}

unsigned no_effect_factors(const table_t *table)
{
    size_t total = design_all_runs(table->design);
    size_t *runs = alloc_zeroed(total, sizeof *runs);
    size_t count = 0;
    for (size_t run = 0; run < total; run++) {
        if (!table->rows[run].error) {
            runs[count++] = run;
        }
    }
    unsigned no_effect = 0;
    for (size_t factor = 0; factor < table->design->study->factor_count; factor++) {
        no_effect |= (unsigned)has_no_effect(table, factor, runs, count) << factor;
    }
    free(runs);
    return no_effect;
}

const char *no_effect_warning(arena_t *arena, const factor_t *factor)
{
    const value_t *paths = &factor->touched;
    return arena_format(arena, "the factor \"%s\" changed no digest: runs that differ in it alone are the same%s%s%s",
                        factor->name, paths->count ? ". Check that something reads " : "",
                        paths->count ? value_key_at(paths, 0) : "", paths->count > 1 ? " and its other paths" : "");
}
