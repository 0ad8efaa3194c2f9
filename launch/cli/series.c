#include "launch/cli/series.h"

#include "common/file.h"
#include "common/tree.h"
#include "launch/cli/checksum.h"
#include "launch/cli/csv.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <muster/alloc.h>
#include <muster/clock.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const double rewrite_cost_ratio = 20; /* time between rewrites of the file / time that one takes */

typedef struct {
    const char *path;
    const value_t *value; /* in the current sample, or NULL */
    value_t last;         /* the number that `cell` shows; most metrics change seldom */
    buffer_t cell;
} column_t;

struct series {
    const char *shown; /* the path as the user gave it */
    const char *file;
    checksum_t *checksum;
    int descriptor; /* -1 until the earlier file has been replaced */
    off_t size;
    size_t width; /* the metrics' columns in the file */
    int64_t last_tick;

    column_t **columns;
    size_t count, capacity;
    void *by_path; /* a tree of the columns */

    buffer_t rows;   /* that are not in the file yet */
    buffer_t widths; /* a size_t for each of them */
    double rewrite_at;
    arena_t arena;
};

static bool check_earlier_file(const series_t *self, int64_t first_tick, problem_t *problem)
{
    if (!checksum_allows_replacing(self->checksum, "a series", problem)) {
        return false;
    }
    buffer_t old = {0};
    bool is_free = access(self->file, F_OK) != 0 || file_read(self->file, SIZE_MAX - 1, &old, problem);
    if (is_free && old.size > 0) {
        const char *row = strchr(buffer_text(&old), '\n');
        int64_t began = row ? strtoll(row, NULL, 10) : 0;
        is_free = began >= first_tick || problem_set(problem,
                                                     "it holds the ticks from %" PRId64 ", and this run begins at "
                                                     "%" PRId64 ", so it is left as it is; name another file",
                                                     began, first_tick);
    }
    buffer_release(&old);
    return is_free;
}

series_t *series_open(const char *path, int64_t first_tick, problem_t *problem)
{
    series_t *self = alloc_zeroed(1, sizeof *self);
    *self = (series_t){.descriptor = -1, .last_tick = -1};
    const char *real = path_real(&self->arena, path);
    self->shown = arena_string(&self->arena, path);
    self->file = real ? real : self->shown;
    self->checksum = checksum_open(self->file, problem);
    if (!self->checksum || !check_earlier_file(self, first_tick, problem)) {
        problem_write_prefix(problem, "cannot write %s: ", path);
        series_destroy(&self);
    }
    return self;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(((const column_t *)a)->path, ((const column_t *)b)->path);
}

static column_t *column_for(series_t *self, const char *path)
{
    column_t *const *found = tfind(&(column_t){path}, &self->by_path, compare_paths);
    if (found) {
        return *found;
    }
    column_t *column = ARENA_NEW(&self->arena, column_t, 1);
    column->path = arena_string(&self->arena, path);
    tree_add(&self->by_path, column, compare_paths);
    self->columns = alloc_reserve(self->columns, &self->capacity, self->count + 1, sizeof column);
    return self->columns[self->count++] = column;
}

static void flatten(series_t *self, buffer_t *path, const value_t *value)
{
    if (value->kind != VALUE_MAP && value->kind != VALUE_LIST) {
        column_for(self, buffer_text(path))->value = value;
        return;
    }
    size_t size = path->size;
    for (size_t i = 0; i < value->count; i++) {
        if (value->kind == VALUE_MAP) {
            buffer_add(path, size ? "." : "");
            buffer_add(path, value_key_at(value, i));
        } else {
            buffer_format(path, ".%zu", i);
        }
        flatten(self, path, value->kind == VALUE_MAP ? value_at(value, i) : &value->items[i]);
        path->size = size;
    }
}

static void add_cell(buffer_t *out, column_t *column)
{
    const value_t *value = column->value;
    if (value->kind == VALUE_STRING) {
        csv_add_text(out, value->text);
        return;
    }
    value_t number = value_real(value->kind == VALUE_BOOL ? value->boolean : value_real_or(value, (double)NAN));
    if (!value_equal(&number, &column->last)) {
        column->last = number;
        buffer_clear(&column->cell);
        csv_add_number(&column->cell, number.real);
    }
    buffer_append(out, column->cell.data, column->cell.size);
}

static void add_row(series_t *self, int64_t tick)
{
    buffer_format(&self->rows, "%" PRId64, tick);
    for (size_t i = 0; i < self->count; i++) {
        buffer_append(&self->rows, ",", 1);
        if (self->columns[i]->value) {
            add_cell(&self->rows, self->columns[i]);
        }
        self->columns[i]->value = NULL;
    }
    buffer_add(&self->rows, "\n");
    buffer_append(&self->widths, &self->count, sizeof self->count);
}

/* Copies the line at `row` with more empty cells, and returns the next. */
static const char *add_wider(buffer_t *out, const char *row, size_t added)
{
    size_t length = strcspn(row, "\n");
    buffer_append(out, row, length);
    memset(buffer_extend(out, added + 1), ',', added);
    out->data[out->size - 1] = '\n';
    return row + length + (row[length] != '\0');
}

static bool fail(const series_t *self, problem_t *problem)
{
    return problem_set(problem, "cannot write %s: %s", self->shown, strerror(errno));
}

static bool compose(series_t *self, buffer_t *out, problem_t *problem)
{
    buffer_add(out, "tick");
    for (size_t i = 0; i < self->count; i++) {
        buffer_add(out, ",");
        csv_add_text(out, self->columns[i]->path);
    }
    buffer_add(out, "\n");
    buffer_t old = {0};
    bool read = self->descriptor < 0 || file_read(self->file, SIZE_MAX - 1, &old, problem);
    const char *heading_end = strchr(buffer_text(&old), '\n');
    for (const char *row = heading_end ? heading_end + 1 : ""; *row;) {
        row = add_wider(out, row, self->count - self->width);
    }
    buffer_release(&old);
    const size_t *width = (const void *)self->widths.data;
    for (const char *row = buffer_text(&self->rows); *row; width++) {
        row = add_wider(out, row, self->count - *width);
    }
    return read;
}

static bool check_is_in_place(const series_t *self, problem_t *problem)
{
    return self->descriptor < 0 || file_is_at(self->descriptor, self->file) ||
           problem_set(problem, "%s was moved, replaced or deleted during the run", self->shown);
}

static bool rewrite(series_t *self, problem_t *problem)
{
    double began_at = clock_now();
    buffer_t whole = {0};
    bool written = check_is_in_place(self, problem) && compose(self, &whole, problem) &&
                   (checksum_expect(self->checksum, buffer_bytes(&whole), true) || fail(self, problem)) &&
                   file_replace(self->file, buffer_bytes(&whole), FILE_DURABLE, problem);
    if (self->descriptor >= 0) {
        close(self->descriptor);
    }
    self->descriptor = written ? open(self->file, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;
    self->size = (off_t)whole.size;
    self->width = self->count;
    self->rewrite_at = clock_now() + (clock_now() - began_at) * rewrite_cost_ratio;
    buffer_release(&whole);
    return written && (self->descriptor >= 0 || fail(self, problem));
}

static bool append(series_t *self, problem_t *problem)
{
    bytes_t rows = buffer_bytes(&self->rows);
    if (checksum_expect(self->checksum, rows, false) && file_write_all(self->descriptor, rows)) {
        self->size += (off_t)rows.size;
        return true;
    }
    fail(self, problem);
    if (ftruncate(self->descriptor, self->size) != 0) { /* a full disk leaves no half row */
        fail(self, problem);
    }
    return false;
}

bool series_flush(series_t *self, problem_t *problem)
{
    if (self->rows.size == 0) {
        return true;
    }
    bool written = self->descriptor >= 0 && self->width == self->count ? append(self, problem) : rewrite(self, problem);
    buffer_clear(&self->rows);
    buffer_clear(&self->widths);
    self->last_tick = written ? self->last_tick : INT64_MAX; /* no row may follow a gap */
    return written;
}

bool series_finish(series_t *self, problem_t *problem)
{
    return series_flush(self, problem) && check_is_in_place(self, problem);
}

double series_due_at(const series_t *self)
{
    return !self || self->rows.size == 0 ? HUGE_VAL : self->width == self->count ? 0 : self->rewrite_at;
}

bool series_add(series_t *self, int64_t tick, const value_t *metrics, problem_t *problem)
{
    if (tick <= self->last_tick) {
        return true;
    }
    self->last_tick = tick;
    buffer_t path = {0};
    flatten(self, &path, metrics);
    buffer_release(&path);
    add_row(self, tick);
    return clock_now() < series_due_at(self) || series_flush(self, problem);
}

static void release_column(void *column)
{
    buffer_release(&((column_t *)column)->cell);
}

void series_destroy(series_t **self)
{
    series_t *series = *self;
    if (!series) {
        return;
    }
    if (series->descriptor >= 0) {
        close(series->descriptor);
    }
    checksum_close(&series->checksum);
    tdestroy(series->by_path, release_column);
    free(series->columns);
    buffer_release(&series->rows);
    buffer_release(&series->widths);
    arena_release(&series->arena);
    free(series);
    *self = NULL;
}
