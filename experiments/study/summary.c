#include "experiments/study/summary.h"

#include "common/file.h"
#include "experiments/batch/pairs.h"
#include "launch/cli/present.h"

#include <inttypes.h>
#include <muster/alloc.h>

static value_t figure(double number)
{
    return isfinite(number) ? value_real(number) : (value_t){0};
}

static value_t level_of(const factor_t *factor, const level_t *level)
{
    return factor->is_numeric ? value_real(level->number) : value_string(level->label);
}

static value_t with_estimate(arena_t *arena, value_t map, estimate_t estimate)
{
    map = value_with(arena, map, "mean", figure(estimate.mean));
    map = value_with(arena, map, "low", figure(estimate.low));
    map = value_with(arena, map, "high", figure(estimate.high));
    return value_with(arena, map, "replications", count_of(estimate.count));
}

static value_t means_of(arena_t *arena, const study_t *study, const finding_t *finding)
{
    static const char *const among[] = {[AMONG_ALL] = "all", [AMONG_AXIS] = "axis", [AMONG_CORNERS] = "corners"};
    size_t count = 0;
    for (size_t i = 0; i < study->factor_count; i++) {
        count += finding->effects[i].count;
    }
    value_t *rows = ARENA_NEW(arena, value_t, count);
    for (size_t i = 0, row = 0; i < study->factor_count; i++) {
        const factor_t *factor = &study->factors[i];
        for (size_t j = 0; j < finding->effects[i].count; j++) {
            const level_mean_t *mean = &finding->effects[i].items[j];
            value_t labels =
                MAP_OF(arena, {"factor", value_string(factor->name)}, {"level", level_of(factor, mean->level)},
                       {"among", value_string(among[mean->among])});
            rows[row++] = with_estimate(arena, labels, mean->estimate);
        }
    }
    return value_list(rows, count);
}

static value_t differences_of(arena_t *arena, contrasts_t contrasts)
{
    value_t *rows = ARENA_NEW(arena, value_t, contrasts.count);
    for (size_t i = 0; i < contrasts.count; i++) {
        const contrast_t *contrast = &contrasts.items[i];
        value_t labels = MAP_OF(arena, {"factor", value_string(contrast->factor->name)},
                                {"level", level_of(contrast->factor, contrast->level)},
                                {"minus", level_of(contrast->factor, contrast->baseline)});
        rows[i] = with_estimate(arena, labels, contrast->estimate);
    }
    return value_list(rows, contrasts.count);
}

static value_t terms_of(arena_t *arena, const study_t *study, const surface_t *surface, bool is_coded)
{
    size_t count = surface->is_fitted ? surface->model->term_count : 0;
    const regression_t *fit = is_coded ? &surface->coded : &surface->fit;
    const size_t *order = is_coded && surface->is_fitted ? surface_strongest_first(surface, arena) : NULL;
    value_t *rows = ARENA_NEW(arena, value_t, count);
    for (size_t i = 0; i < count; i++) {
        size_t term = order ? order[i] : i;
        rows[i] = MAP_OF(arena, {"term", value_string(term_name(&surface->model->terms[term], arena, study))},
                         {"coefficient", figure(fit->coefficients[term])},
                         {"standard_error", figure(fit->standard_errors[term])},
                         {"p", figure(regression_p_value(fit, term))});
    }
    return value_list(rows, count);
}

static value_t surface_of(arena_t *arena, const design_t *design, const surface_t *surface)
{
    value_t levels = value_map(NULL, 0);
    for (size_t i = 0; i < design->study->factor_count; i++) {
        const factor_t *factor = &design->study->factors[i];
        if (!factor->is_numeric) {
            levels = value_with(arena, levels, factor->name,
                                level_of(factor, design_group(design, surface->group)->levels[i]));
        }
    }
    regression_t fit = surface->is_fitted ? surface->fit : (regression_t){.r2 = NAN, .r2_adjusted = NAN, .r2_loo = NAN};
    return MAP_OF(arena, {"model", value_string(surface->model->name)}, {"levels", levels},
                  {"runs", count_of(surface->count)}, {"r2", figure(fit.r2)}, {"r2_adjusted", figure(fit.r2_adjusted)},
                  {"r2_loo", figure(fit.r2_loo)}, {"predicted_min", figure(surface->predicted.low)},
                  {"predicted_max", figure(surface->predicted.high)},
                  {"warning", surface->warning ? value_string(surface->warning) : (value_t){0}},
                  {"terms", terms_of(arena, design->study, surface, false)},
                  {"effects", terms_of(arena, design->study, surface, true)});
}

static value_t metric_of(arena_t *arena, const design_t *design, const finding_t *finding)
{
    value_t *surfaces = ARENA_NEW(arena, value_t, finding->surface_count);
    for (size_t i = 0; i < finding->surface_count; i++) {
        surfaces[i] = surface_of(arena, design, &finding->surfaces[i]);
    }
    value_t details = MAP_OF(
        arena, {"min", figure(finding->data.low)}, {"max", figure(finding->data.high)},
        {"lacking", count_of(finding->lacking)}, {"text", finding->text ? value_string(finding->text) : (value_t){0}},
        {"means", means_of(arena, design->study, finding)}, {"differences", differences_of(arena, finding->contrasts)},
        {"surfaces", value_list(surfaces, finding->surface_count)});
    return with_estimate(arena, details, finding->overall);
}

static value_t failures_of(arena_t *arena, const table_t *table)
{
    value_t *rows = ARENA_NEW(arena, value_t, table->failed + table->missing);
    size_t count = 0;
    for (size_t run = 0; run < table->design->run_count; run++) {
        if (table->rows[run].error) {
            rows[count++] = MAP_OF(arena, {"run", count_of(run + 1)}, {"error", value_string(table->rows[run].error)});
        }
    }
    return value_list(rows, count);
}

static value_t no_effect_of(arena_t *arena, const study_t *study, unsigned no_effect)
{
    value_t *names = ARENA_NEW(arena, value_t, study->factor_count);
    size_t count = 0;
    for (size_t i = 0; i < study->factor_count; i++) {
        if ((no_effect >> i) & 1) {
            names[count++] = value_string(study->factors[i].name);
        }
    }
    return value_list(names, count);
}

static value_t warnings_of(arena_t *arena, const caveats_t *caveats)
{
    value_t *warnings = ARENA_NEW(arena, value_t, caveats->warning_count);
    for (size_t i = 0; i < caveats->warning_count; i++) {
        warnings[i] = value_string(caveats->warnings[i]);
    }
    return value_list(warnings, caveats->warning_count);
}

value_t summary_of(arena_t *arena, const store_t *store, const table_t *table, const finding_t *findings,
                   const caveats_t *caveats, size_t resumed)
{
    const design_t *design = table->design;
    value_t metrics = value_map(NULL, 0);
    for (size_t i = 0; i < design->study->metric_count; i++) {
        metrics = value_with(arena, metrics, findings[i].metric, metric_of(arena, design, &findings[i]));
    }
    return MAP_OF(arena, {"title", value_string(design->study->title)}, {"points", count_of(design->point_count)},
                  {"replications", count_of(design->replications)}, {"runs", count_of(design->run_count)},
                  {"resumed", count_of(resumed)}, {"failed", failures_of(arena, table)},
                  {"no_effect", no_effect_of(arena, design->study, caveats->no_effect)},
                  {"warnings", warnings_of(arena, caveats)},
                  {"csv", value_string(path_join(arena, store->out.shown, STORE_TABLE))},
                  {"report", value_string(path_join(arena, store->out.shown, STORE_REPORT))}, {"metrics", metrics});
}

/* A long table is left to the report. */
static void present_rows(buffer_t *out, const char *heading, const value_t *rows, const char *const *columns)
{
    enum { MAX_ROWS = 30 };
    if (rows->count == 0 || rows->count > MAX_ROWS) {
        return;
    }
    buffer_t table = {0};
    present_table(&table, rows, columns);
    buffer_format(out, "\n  %s\n", heading);
    present_log(out, buffer_bytes(&table), "    ");
    buffer_release(&table);
}

static void present_warnings(buffer_t *out, const value_t *surfaces)
{
    for (size_t i = 0; i < surfaces->count; i++) {
        const value_t *surface = &surfaces->items[i];
        if (value_get(surface, "warning")->kind == VALUE_STRING) {
            buffer_add(out, "  Warning: the model ");
            present_cell(out, value_get(surface, "model"));
            if (value_get(surface, "levels")->count > 0) {
                buffer_add(out, " for ");
                present_cell(out, value_get(surface, "levels"));
            }
            buffer_format(out, ": %s\n", value_get(surface, "warning")->text);
        }
    }
}

/* Leaves out what the data cannot give. */
static void present_part(buffer_t *out, const char *before, const value_t *metric, const char *key)
{
    if (value_get(metric, key)->kind != VALUE_NIL) {
        buffer_add(out, before);
        present_cell(out, value_get(metric, key));
    }
}

static void present_headline(buffer_t *out, const value_t *name, const value_t *metric)
{
    static const char *const parts[][2] = {
        {": mean ", "mean"}, {", 95% interval ", "low"}, {" to ", "high"}, {", runs from ", "min"}, {" to ", "max"}};
    buffer_add(out, "\n");
    present_cell(out, name);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        present_part(out, parts[i][0], metric, parts[i][1]);
    }
    if (value_get(metric, "text")->kind != VALUE_NIL) {
        buffer_add(out, ": text, which " STORE_TABLE " has. To analyse it, list a metric such as ");
        present_cell(out, name);
        present_part(out, "=", metric, "text");
    }
    buffer_add(out, "\n");
}

static void present_metric(buffer_t *out, const value_t *name, const value_t *metric)
{
    present_headline(out, name, metric);
    if (value_get(metric, "lacking")->integer > 0) {
        buffer_format(out, "  Warning: %" PRId64 " of the runs ended without it\n",
                      value_get(metric, "lacking")->integer);
    }
    if (value_equal(value_get(metric, "min"), value_get(metric, "max"))) {
        return;
    }
    present_rows(out, "Means", value_get(metric, "means"),
                 (const char *[]){"factor", "level", "among", "mean", "low", "high", NULL});
    present_rows(out, "Paired differences", value_get(metric, "differences"),
                 (const char *[]){"factor", "level", "minus", "mean", "low", "high", NULL});
    const value_t *surfaces = value_get(metric, "surfaces");
    bool has_levels = surfaces->count > 0 && value_get(&surfaces->items[0], "levels")->count > 0;
    present_rows(out, "Response surfaces", surfaces,
                 has_levels ? (const char *[]){"model", "levels", "r2", "r2_adjusted", "r2_loo", NULL}
                            : (const char *[]){"model", "r2", "r2_adjusted", "r2_loo", NULL});
    present_warnings(out, surfaces);
}

void summary_present(buffer_t *out, const value_t *summary)
{
    present_cell(out, value_get(summary, "title"));
    buffer_format(out, "\n%" PRId64 " points x %" PRId64 " replications = %" PRId64 " runs, %u failed\n",
                  value_get(summary, "points")->integer, value_get(summary, "replications")->integer,
                  value_get(summary, "runs")->integer, value_get(summary, "failed")->count);
    const value_t *metrics = value_get(summary, "metrics");
    for (size_t i = 0; i < metrics->count; i++) {
        present_metric(out, &metrics->items[2 * i], value_at(metrics, i));
    }
    buffer_add(out, "\nWrote ");
    present_cell(out, value_get(summary, "csv"));
    buffer_add(out, " and ");
    present_cell(out, value_get(summary, "report"));
    buffer_add(out, "\n");
}
