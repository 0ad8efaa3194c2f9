#include "launch/cli/series.h"

#include "common/alloc.h"
#include "common/file.h"
#include "launch/cli/csv.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    char *path;
    const value_t *value; /* in the sample at hand, or NULL */
} column_t;

struct series {
    char *file;
    int descriptor;
    int64_t last_tick; /* -1 before the first row */
    column_t *columns;
    size_t count, capacity;
    size_t cursor; /* samples nearly always have their metrics in the same order */
};

static bool reopen(series_t *self, int flags, problem_t *problem)
{
    if (self->descriptor >= 0) {
        close(self->descriptor);
    }
    self->descriptor = open(self->file, O_WRONLY | O_APPEND | O_CLOEXEC | flags, 0666);
    return self->descriptor >= 0 || problem_set(problem, "cannot write %s: %s", self->file, strerror(errno));
}

/* Why a file that is there already must stay, or NULL. */
static const char *reason_to_keep(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        return errno == ENOENT ? NULL : strerror(errno);
    }
    struct stat status;
    char head[sizeof "tick,"] = "";
    const char *reason = NULL;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        reason = "it is not a regular file";
    } else if (flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        reason = "a run is recording to it";
    } else if (read(descriptor, head, sizeof head - 1) != 0 && strcmp(head, "tick,") != 0 &&
               strcmp(head, "tick\n") != 0) {
        reason = "it is not a series of metrics, so it is left as it is";
    }
    close(descriptor);
    return reason;
}

series_t *series_open(const char *path, problem_t *problem)
{
    const char *reason = reason_to_keep(path);
    if (reason) {
        problem_write(problem, "cannot write %s: %s", path, reason);
        return NULL;
    }
    series_t *self = alloc_zeroed(1, sizeof *self);
    *self = (series_t){.file = alloc_string(path), .descriptor = -1, .last_tick = -1};
    if (!reopen(self, O_CREAT | O_TRUNC, problem)) {
        series_destroy(&self);
    }
    return self;
}

static column_t *column_for(series_t *self, const char *path)
{
    for (size_t tried = 0; tried < self->count; tried++) {
        column_t *column = &self->columns[self->cursor++ % self->count];
        if (strcmp(column->path, path) == 0) {
            return column;
        }
    }
    self->columns = alloc_reserve(self->columns, &self->capacity, self->count + 1, sizeof *self->columns);
    self->columns[self->count] = (column_t){alloc_string(path)};
    return &self->columns[self->count++];
}

static void spread(series_t *self, buffer_t *path, const value_t *value)
{
    if (value->kind != VALUE_MAP && value->kind != VALUE_LIST) {
        column_for(self, buffer_text(path))->value = value;
        return;
    }
    size_t size = path->size;
    for (size_t i = 0; i < value->count; i++) {
        if (value->kind == VALUE_MAP) {
            buffer_format(path, "%s%s", size ? "." : "", value_key_at(value, i));
        } else {
            buffer_format(path, ".%zu", i);
        }
        spread(self, path, value->kind == VALUE_MAP ? value_at(value, i) : &value->items[i]);
        path->size = size;
    }
}

static void add_heading(const series_t *self, buffer_t *out)
{
    buffer_add(out, "tick");
    for (size_t i = 0; i < self->count; i++) {
        buffer_add(out, ",");
        csv_add_text(out, self->columns[i].path);
    }
    buffer_add(out, "\n");
}

/* Rewrites the file with `added` more columns. */
static bool widen(series_t *self, size_t added, problem_t *problem)
{
    buffer_t old = {0};
    buffer_t wider = {0};
    bool read = file_read(self->file, SIZE_MAX - 1, &old, problem);
    add_heading(self, &wider);
    const char *row = strchr(buffer_text(&old), '\n');
    for (const char *end = NULL; row && (end = strchr(row + 1, '\n')); row = end) {
        buffer_append(&wider, row + 1, (size_t)(end - row - 1));
        for (size_t i = 0; i <= added; i++) {
            buffer_add(&wider, i < added ? "," : "\n");
        }
    }
    bool widened =
        read && file_replace(self->file, buffer_bytes(&wider), FILE_SCRATCH, problem) && reopen(self, 0, problem);
    buffer_release(&old);
    buffer_release(&wider);
    return widened;
}

static void add_row(series_t *self, int64_t tick, buffer_t *out)
{
    buffer_format(out, "%" PRId64, tick);
    for (size_t i = 0; i < self->count; i++) {
        const value_t *value = self->columns[i].value;
        buffer_add(out, ",");
        if (value && value->kind == VALUE_STRING) {
            csv_add_text(out, value->text);
        } else if (value) {
            csv_add_number(out, value->kind == VALUE_BOOL ? value->boolean : value_real_or(value, (double)NAN));
        }
        self->columns[i].value = NULL;
    }
    buffer_add(out, "\n");
}

bool series_add(series_t *self, int64_t tick, const value_t *metrics, problem_t *problem)
{
    if (tick <= self->last_tick) {
        return true;
    }
    size_t known = self->count;
    buffer_t text = {0};
    spread(self, &text, metrics);
    buffer_clear(&text);
    bool is_first = self->last_tick < 0;
    if (is_first) {
        add_heading(self, &text);
    }
    add_row(self, tick, &text);
    self->last_tick = tick;
    bool written = (is_first || self->count == known || widen(self, self->count - known, problem)) &&
                   (file_write_all(self->descriptor, buffer_bytes(&text)) ||
                    problem_set(problem, "cannot write %s: %s", self->file, strerror(errno)));
    buffer_release(&text);
    return written;
}

void series_destroy(series_t **self)
{
    if (!*self) {
        return;
    }
    for (size_t i = 0; i < (*self)->count; i++) {
        free((*self)->columns[i].path);
    }
    if ((*self)->descriptor >= 0) {
        close((*self)->descriptor);
    }
    free((*self)->columns);
    free((*self)->file);
    free(*self);
    *self = NULL;
}
