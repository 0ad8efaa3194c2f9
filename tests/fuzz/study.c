/* A study file and its design. Each line of a second file is the end of a stored result, and a third file is the
 * runs.csv of an older version. */
#include "harness.h"

#include "experiments/study/old_results.h"
#include "experiments/study/report.h"
#include "experiments/study/summary.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_RUNS = 60, OLD_VERSION = 1 };

static design_t design;
static bytes_t results, old_table;

static bool give_file(const char *name, buffer_t *out)
{
    if (strcmp(name, STORE_TABLE) == 0) {
        buffer_append(out, old_table.data, old_table.size);
        return true;
    }
    size_t run = strtoul(name, NULL, 10) - 1;
    buffer_format(out, "{\"version\":%d,\"muster\":\"0\",\"run\":%zu,\"seed\":%" PRId64 ",", OLD_VERSION, run + 1,
                  design_seed(&design, run));
    fuzz_add_line(out, results, run);
    return true;
}

static void conclude(arena_t *arena, models_t models)
{
    store_t store = {&design, {"study", "out", "out"}, &(written_manifest_t){OLD_VERSION, "0"}};
    fuzz_give_file = give_file;
    old_results_order(arena, &store, &design.study->as_written);
    old_results_check(&(call_t){.arena = arena, .problem = &(problem_t){{0}}}, &store);
    table_t table = table_load(arena, &store);
    caveats_t caveats = caveats_of(arena, &store, &table);
    fuzz_give_file = NULL;

    const finding_t *findings = findings_of(arena, &table, models);
    buffer_t page = {0}, terminal = {0};
    report_write(&page, &table, findings, &caveats, "0");
    value_t summary = summary_of(arena, &store, &table, findings, &caveats, 0);
    summary_present(&terminal, &summary);
    table_write_csv(&table, &terminal);
    fuzz_require_harmless(&terminal, &page);
    buffer_release(&page);
    buffer_release(&terminal);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    bytes_t saved = {(const char *)data, size};
    bool has_results = fuzz_split(&saved, &results);
    if (!has_results || !fuzz_split(&results, &old_table)) {
        old_table = (bytes_t){"", 0};
    }
    arena_t arena = {0};
    problem_t problem;
    study_t study;
    models_t models;
    if (study_read(&arena, saved, "study.yaml", &study, &problem) && design_make(&arena, &study, &design, &problem) &&
        models_read(&arena, &design, &models, &problem)) {
        design_settings(&design, &arena, design_point_of(&design, size % design_all_runs(&design)));
        if (has_results && design.run_count <= MOST_RUNS) {
            conclude(&arena, models);
        }
    }
    arena_release(&arena);
    return 0;
}
