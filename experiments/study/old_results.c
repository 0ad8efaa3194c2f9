#include "experiments/study/old_results.h"

#include "launch/cli/csv.h"
#include "launch/cli/versions.h"

#include <muster/file.h>
#include <muster/text.h>
#include <string.h>

enum { TABLE_MAX_BYTES = 1 << 30, COLUMNS_BEFORE_FACTORS = 3 };

/* The lines of runs.csv. NULL unless Muster wrote it, and with every run there: the table of an unfinished folder has
 * only what a study file said. */
static char *read_table(arena_t *arena, const store_t *store)
{
    static const char start[] = "run,point,replication,";
    buffer_t saved = {0};
    bool is_whole =
        file_read(out_folder_file(&store->out, arena, STORE_TABLE), TABLE_MAX_BYTES, &saved, &(problem_t){{0}}) &&
        strncmp(buffer_text(&saved), start, strlen(start)) == 0 && !strstr(buffer_text(&saved), ",missing,,");
    char *lines = is_whole ? arena_string(arena, buffer_text(&saved)) : NULL;
    buffer_release(&saved);
    return lines;
}

static void skip_to_factors(arena_t *arena, const char **line)
{
    for (int i = 0; i < COLUMNS_BEFORE_FACTORS; i++) {
        csv_take_text(arena, line);
    }
}

value_t old_results_order(arena_t *arena, const store_t *store, const value_t *as_written)
{
    char *lines = read_table(arena, store);
    if (!lines) {
        return *as_written;
    }
    const char *heading = strsep(&lines, "\n");
    const value_t *factors = value_get(as_written, "factors");
    value_t ordered = value_map(NULL, 0);
    skip_to_factors(arena, &heading);
    for (size_t i = 0; i < factors->count; i++) {
        const char *name = csv_take_text(arena, &heading);
        const value_t *factor = value_get(factors, name);
        ordered = factor ? value_with(arena, ordered, name, *factor) : ordered;
    }
    return value_with(arena, *as_written, "factors", ordered);
}

static bool is_same_text(arena_t *arena, const char *found, const char *wanted)
{
    buffer_t cell = {0};
    csv_add_text(&cell, wanted);
    wanted = csv_take_text(arena, &(const char *){buffer_text(&cell)});
    buffer_release(&cell);
    return strcmp(found + strspn(found, "'"), wanted + strspn(wanted, "'")) == 0;
}

/* NULL if the line is the heading of this design, or with a `point`, a row of that point. */
static const char *difference_in(arena_t *arena, const study_t *study, const point_t *point, const char *line)
{
    skip_to_factors(arena, &line);
    for (size_t i = 0; i < study->factor_count + !point; i++) {
        const char *found = csv_take_text(arena, &line);
        const char *wanted = point                     ? point->levels[i]->label
                             : i < study->factor_count ? study->factors[i].name
                                                       : "seed";
        if (!is_same_text(arena, found, wanted)) {
            return arena_format(arena, "%s: %s there, %s here", point ? study->factors[i].name : "a column", found,
                                wanted);
        }
    }
    return NULL;
}

int old_results_check(call_t *call, const store_t *store)
{
    const design_t *design = store->design;
    char *lines = read_table(call->arena, store);
    const char *difference = lines ? difference_in(call->arena, design->study, NULL, strsep(&lines, "\n")) : NULL;
    while (lines && !difference) {
        const char *line = strsep(&lines, "\n");
        int64_t number = 0;
        if (text_to_int(csv_take_text(call->arena, &(const char *){line}), &number) && number >= 1 &&
            number <= (int64_t)design->run_count) {
            difference = difference_in(call->arena, design->study, design_point_of(design, (size_t)number - 1), line);
        }
    }
    return difference ? store_refuse(store, call, difference) : EXIT_DONE;
}

const char *old_results_warning(arena_t *arena, const store_t *store)
{
    return arena_format(
        arena,
        "these runs were made by Muster %s, so %s cannot be checked, nor can their scenario%s.%s No run is "
        "added to them; for results of today's programs, give another --out",
        store->manifest->muster, store->manifest->version == 1 ? "their programs" : "its programs",
        read_table(arena, store) ? ""
                                 : ". With no whole " STORE_TABLE " to go by, their levels are right only "
                                   "if the study file is as it was, down to the order of its factors",
        store->manifest->version < STUDY_RESULTS_FIRST_WITH_TODAYS_DIGEST ? " Their digests have an older definition."
                                                                          : "");
}
