#include "launch/cli/table_file.h"

#include "common/file.h"
#include "common/tree.h"
#include "launch/cli/checksum.h"
#include "launch/cli/csv.h"
#include "launch/cli/interrupt.h"

#include <errno.h>
#include <inttypes.h>
#include <muster/alloc.h>
#include <muster/json.h>
#include <search.h>
#include <stdlib.h>

enum { WRITE_BYTES = 1 << 20 };

typedef struct {
    const char *name;
    csv_column_t text;
} survey_t;

struct table_file {
    const char *shown; /* the path as the user gave it */
    const char *file;
    checksum_t *checksum;
    muster_table_t *table;
    void *surveys; /* a tree, since a new column may move others */
    file_draft_t draft;
    buffer_t out, json;
    arena_t arena, scratch;
};

table_file_t *table_file_open(const char *path, muster_table_kind_t kind, problem_t *problem)
{
    table_file_t *self = alloc_zeroed(1, sizeof *self);
    const char *real = path_real(&self->arena, path);
    self->shown = arena_string(&self->arena, path);
    self->file = real ? real : self->shown;
    self->table = muster_table_new(kind);
    self->checksum = checksum_open(self->file, problem);
    if (!self->checksum || !checksum_allows_replacing(self->checksum, "a table", problem)) {
        problem_write_prefix(problem, "cannot write %s: ", path);
        table_file_close(&self);
    }
    return self;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const survey_t *)a)->name, ((const survey_t *)b)->name);
}

static csv_column_t *survey_of(table_file_t *self, const char *name)
{
    survey_t *const *found = tfind(&(survey_t){name}, &self->surveys, compare_names);
    if (found) {
        return &(*found)->text;
    }
    survey_t *survey = ARENA_NEW(&self->arena, survey_t, 1);
    survey->name = arena_string(&self->arena, name);
    tree_add(&self->surveys, survey, compare_names);
    return &survey->text;
}

/* Lists and maps become JSON, and bytes become hexadecimal digits. It lasts until the next call. NULL on failure. */
static const char *text_of(table_file_t *self, int64_t code, problem_t *problem)
{
    value_t value;
    arena_reset(&self->scratch);
    if (!muster_table_decode(self->table, code, &self->scratch, &value, problem)) {
        return NULL;
    }
    if (value.kind == VALUE_STRING) {
        return value.text;
    }
    buffer_clear(&self->json);
    json_write(&self->json, &value);
    bool is_quoted = value.kind == VALUE_BYTES;
    self->json.size -= is_quoted;
    return buffer_text(&self->json) + is_quoted;
}

static bool survey_rows(table_file_t *self, problem_t *problem)
{
    size_t rows = muster_table_row_count(self->table);
    for (size_t i = 0; i < muster_table_column_count(self->table); i++) {
        muster_column_t column = muster_table_column(self->table, i);
        csv_column_t *survey = survey_of(self, column.name);
        for (size_t row = 0; row < rows && !survey->has_words; row++) {
            if (column.kinds[row] >= VALUE_STRING) {
                const char *text = text_of(self, column.cells[row].integer, problem);
                if (!text) {
                    return false;
                }
                csv_survey(survey, text);
            }
        }
    }
    return true;
}

static bool add_cell(table_file_t *self, const muster_column_t *column, const csv_column_t *survey, size_t row,
                     problem_t *problem)
{
    muster_cell_t cell = column->cells[row];
    value_kind_t kind = column->kinds[row];
    if (kind == VALUE_BOOL) {
        buffer_add(&self->out, cell.integer ? "true" : "false");
    } else if (kind == VALUE_INT) {
        buffer_format(&self->out, "%" PRId64, cell.integer);
    } else if (kind == VALUE_REAL) {
        csv_add_number(&self->out, cell.real);
    } else if (kind != VALUE_NIL) {
        const char *text = text_of(self, cell.integer, problem);
        if (!text) {
            return false;
        }
        csv_add_cell(&self->out, survey, text);
    }
    return true;
}

static bool fail(const table_file_t *self, problem_t *problem)
{
    return problem_set(problem, "cannot write %s: %s", self->shown, strerror(errno));
}

static bool flush(table_file_t *self, problem_t *problem)
{
    bytes_t piece = buffer_bytes(&self->out);
    checksum_add(self->checksum, piece);
    buffer_clear(&self->out);
    return file_write_all(self->draft.descriptor, piece) || fail(self, problem);
}

static bool write_rows(table_file_t *self, problem_t *problem)
{
    size_t count = muster_table_column_count(self->table);
    struct {
        muster_column_t column;
        const csv_column_t *survey;
    } *columns = alloc_zeroed(count, sizeof *columns);
    for (size_t i = 0; i < count; i++) {
        columns[i].column = muster_table_column(self->table, i);
        columns[i].survey = survey_of(self, columns[i].column.name);
    }
    bool is_written = true;
    for (size_t row = 0; is_written && row < muster_table_row_count(self->table); row++) {
        for (size_t i = 0; is_written && i < count; i++) {
            is_written = add_cell(self, &columns[i].column, columns[i].survey, row, problem);
            *buffer_extend(&self->out, 1) = i + 1 < count ? ',' : '\n';
        }
        is_written = is_written && (self->out.size < WRITE_BYTES || flush(self, problem));
    }
    free(columns);
    return is_written;
}

static bool for_each_tick(table_file_t *self, muster_trace_t *trace, const muster_selection_t *selection,
                          int interrupts, bool (*take)(table_file_t *, problem_t *), problem_t *problem)
{
    bool is_going = muster_trace_select(trace, self->table, selection, problem);
    for (bool is_over = false; is_going && !is_over;) {
        is_going =
            (!interrupt_has_come(interrupts) || problem_set(problem, "interrupted; %s is as it was", self->shown)) &&
            muster_trace_read(trace, &is_over, problem) &&
            (muster_table_row_count(self->table) == 0 || take(self, problem));
        muster_table_clear(self->table);
    }
    return is_going;
}

bool table_file_survey(table_file_t *self, muster_trace_t *trace, const muster_selection_t *selection, int interrupts,
                       problem_t *problem)
{
    return for_each_tick(self, trace, selection, interrupts, survey_rows, problem);
}

bool table_file_write(table_file_t *self, muster_trace_t *trace, const muster_selection_t *selection, int interrupts,
                      problem_t *problem)
{
    if (!file_draft_open(&self->draft, &self->arena, self->file, FILE_DURABLE, problem)) {
        return false;
    }
    size_t count = muster_table_column_count(self->table);
    for (size_t i = 0; i < count; i++) {
        csv_add_text(&self->out, muster_table_column(self->table, i).name);
        buffer_add(&self->out, i + 1 < count ? "," : "\n");
    }
    bool is_whole = for_each_tick(self, trace, selection, interrupts, write_rows, problem) &&
                    (count == muster_table_column_count(self->table) ||
                     problem_set(problem, "the trace has changed while it was being read")) &&
                    flush(self, problem) &&
                    (checksum_expect(self->checksum, bytes_of_string(""), false) || fail(self, problem));
    if (!is_whole) {
        file_draft_discard(&self->draft);
    }
    return is_whole && file_draft_commit(&self->draft, problem);
}

void table_file_close(table_file_t **self)
{
    table_file_t *file = *self;
    if (!file) {
        return;
    }
    checksum_close(&file->checksum);
    muster_table_destroy(&file->table);
    tree_release(file->surveys);
    buffer_release(&file->out);
    buffer_release(&file->json);
    arena_release(&file->arena);
    arena_release(&file->scratch);
    free(file);
    *self = NULL;
}
