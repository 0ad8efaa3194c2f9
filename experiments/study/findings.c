#include "experiments/study/findings.h"

#include "experiments/study/no_effect.h"
#include "experiments/study/old_results.h"

/* NULL if no run had any. */
static const char *ill_typed_warning(arena_t *arena, const table_t *table)
{
    size_t count = 0;
    size_t first = 0;
    for (size_t run = 0; run < table->design->run_count; run++) {
        if (table->rows[run].ill_typed && count++ == 0) {
            first = run;
        }
    }
    return count ? arena_format(arena,
                                "%zu of the %zu runs had ill-typed messages, which were not delivered. The first is in "
                                "run %zu: %s",
                                count, table->design->run_count, first + 1, table->rows[first].ill_typed)
                 : NULL;
}

/* NULL if no run made any. */
static const char *calls_warning(arena_t *arena, const table_t *table)
{
    size_t count = 0;
    for (size_t run = 0; run < table->design->run_count; run++) {
        count += table->rows[run].has_calls;
    }
    return count
               ? arena_format(arena,
                              "%zu of the %zu runs made outside calls, so their seeds do not determine them. They may "
                              "come out otherwise next time, and a factor without effect may go unnoticed.",
                              count, table->design->run_count)
               : NULL;
}

caveats_t caveats_of(arena_t *arena, const store_t *store, const table_t *table)
{
    const study_t *study = table->design->study;
    caveats_t self = {.no_effect = no_effect_factors(table)};
    if (store_is_old(store)) {
        self.warnings[self.warning_count++] = old_results_warning(arena, store);
    }
    const char *ill_typed = ill_typed_warning(arena, table);
    if (ill_typed) {
        self.warnings[self.warning_count++] = ill_typed;
    }
    const char *calls = calls_warning(arena, table);
    if (calls) {
        self.warnings[self.warning_count++] = calls;
    }
    for (size_t i = 0; i < study->factor_count; i++) {
        if ((self.no_effect >> i) & 1) {
            self.warnings[self.warning_count++] = no_effect_warning(arena, &study->factors[i]);
        }
    }
    return self;
}

static finding_t finding_of(arena_t *arena, const table_t *table, models_t models, size_t metric)
{
    const design_t *design = table->design;
    finding_t self = {.metric = design->study->metrics[metric],
                      .data = SPAN_EMPTY,
                      .overall = means_overall(table, metric),
                      .contrasts = means_contrasts(arena, table, metric)};
    for (size_t run = 0; run < design->run_count; run++) {
        const row_t *row = &table->rows[run];
        self.text = self.text ? self.text : row->texts[metric];
        self.lacking += !row->error && !row->texts[metric] && isnan(table->metrics[metric][run]);
        self.data = span_with(self.data, table->metrics[metric][run]);
    }
    for (size_t factor = 0; factor < design->study->factor_count; factor++) {
        self.effects[factor] = means_effect(arena, table, metric, factor, ANY_GROUP);
    }
    self.surface_count = self.data.low < self.data.high ? models.count * design->group_count : 0;
    self.surfaces = ARENA_NEW(arena, surface_t, self.surface_count);
    for (size_t i = 0; i < self.surface_count; i++) {
        self.surfaces[i] =
            surface_fit(arena, table, metric, &models.items[i / design->group_count], i % design->group_count);
    }
    return self;
}

const finding_t *findings_of(arena_t *arena, const table_t *table, models_t models)
{
    finding_t *findings = ARENA_NEW(arena, finding_t, table->design->study->metric_count);
    for (size_t metric = 0; metric < table->design->study->metric_count; metric++) {
        findings[metric] = finding_of(arena, table, models, metric);
    }
    return findings;
}
