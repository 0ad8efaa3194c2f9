#include "experiments/study/table.h"

#include "experiments/study/metric.h"
#include "launch/cli/csv.h"

#include <inttypes.h>
#include <math.h>
#include <muster/alloc.h>
#include <stdlib.h>

static row_t row_of(arena_t *arena, const study_t *study, const written_result_t *result)
{
    const char **texts = ARENA_NEW(arena, const char *, study->metric_count);
    if (!result || result->error) {
        return (row_t){.error = result ? arena_string(arena, result->error) : "it has not run",
                       .is_missing = !result,
                       .texts = texts};
    }
    for (size_t i = 0; i < study->metric_count; i++) {
        const char *text = metric_text(&result->metrics, study->metrics[i]);
        texts[i] = text ? arena_string(arena, text) : NULL;
    }
    return (row_t){.ticks = result->ticks,
                   .digest = arena_string(arena, result->digest),
                   .texts = texts,
                   .has_calls = result->has_calls,
                   .ill_typed = result->ill_typed ? arena_string(arena, result->ill_typed) : NULL};
}

table_t table_load(arena_t *arena, const store_t *store)
{
    const design_t *design = store->design;
    const study_t *study = design->study;
    table_t table = {design, ARENA_NEW(arena, row_t, design_all_runs(design)),
                     ARENA_NEW(arena, double *, study->metric_count), ARENA_NEW(arena, bool, study->metric_count)};
    for (size_t i = 0; i < study->metric_count; i++) {
        table.metrics[i] = ARENA_NEW(arena, double, design->run_count);
    }
    arena_t scratch = {0};
    for (size_t run = 0; run < design->run_count; run++) {
        const written_result_t *result = store_load(store, &scratch, run);
        table.rows[run] = row_of(arena, study, result);
        table.missing += !result;
        table.failed += result && result->error;
        for (size_t i = 0; i < study->metric_count; i++) {
            bool is_data = result && !result->error;
            table.metrics[i][run] = is_data ? metric_number(&result->metrics, study->metrics[i]) : (double)NAN;
            table.is_yes_or_no[i] |= is_data && metric_is_yes_or_no(&result->metrics, study->metrics[i]);
        }
        arena_reset(&scratch);
    }
    for (size_t run = design->run_count; run < design_all_runs(design); run++) {
        table.rows[run] = row_of(arena, study, store_load(store, &scratch, run));
    }
    arena_release(&scratch);
    return table;
}

static void write_heading(const study_t *study, buffer_t *out)
{
    buffer_add(out, "run,point,replication");
    for (size_t i = 0; i < study->factor_count; i++) {
        buffer_add(out, ",");
        csv_add_text(out, study->factors[i].name);
    }
    buffer_add(out, ",seed,status,ticks,digest");
    for (size_t i = 0; i < study->metric_count; i++) {
        buffer_add(out, ",");
        csv_add_text(out, study->metrics[i]);
    }
    buffer_add(out, "\n");
}

/* The columns of text. */
typedef struct {
    csv_column_t factors[STUDY_MAX_FACTORS];
    csv_column_t digest;
    csv_column_t *metrics;
} columns_t;

static void survey_row(const table_t *self, size_t run, columns_t *columns)
{
    const study_t *study = self->design->study;
    const row_t *row = &self->rows[run];
    for (size_t i = 0; i < study->factor_count; i++) {
        if (!study->factors[i].is_numeric) {
            csv_survey(&columns->factors[i], design_point_of(self->design, run)->levels[i]->label);
        }
    }
    if (!row->error) {
        csv_survey(&columns->digest, row->digest);
    }
    for (size_t i = 0; i < study->metric_count; i++) {
        if (row->texts[i]) {
            csv_survey(&columns->metrics[i], row->texts[i]);
        }
    }
}

static void write_row(const table_t *self, size_t run, const columns_t *columns, buffer_t *out)
{
    const design_t *design = self->design;
    const row_t *row = &self->rows[run];
    buffer_format(out, "%zu,%zu,%zu", run + 1, run % design->point_count + 1, run / design->point_count + 1);
    for (size_t i = 0; i < design->study->factor_count; i++) {
        buffer_add(out, ",");
        csv_add_cell(out, &columns->factors[i], design_point_of(design, run)->levels[i]->label);
    }
    buffer_format(out, ",%" PRId64, design_seed(design, run));
    if (row->error) {
        buffer_add(out, row->is_missing ? ",missing,," : ",failed,,");
    } else {
        buffer_format(out, ",ok,%" PRId64 ",", row->ticks);
        csv_add_cell(out, &columns->digest, row->digest);
    }
    for (size_t i = 0; i < design->study->metric_count; i++) {
        buffer_add(out, ",");
        if (row->texts[i]) {
            csv_add_cell(out, &columns->metrics[i], row->texts[i]);
        } else {
            csv_add_number(out, self->metrics[i][run]);
        }
    }
    buffer_add(out, "\n");
}

void table_write_csv(const table_t *self, buffer_t *out)
{
    columns_t columns = {.metrics = alloc_zeroed(self->design->study->metric_count, sizeof *columns.metrics)};
    for (size_t run = 0; run < self->design->run_count; run++) {
        survey_row(self, run, &columns);
    }
    write_heading(self->design->study, out);
    for (size_t run = 0; run < self->design->run_count; run++) {
        write_row(self, run, &columns, out);
    }
    free(columns.metrics);
}
