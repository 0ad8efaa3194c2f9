#include "toolkit/map/queries.h"

#include "common/text.h"
#include "toolkit/map/scanner.h"
#include "toolkit/map/terrain.h"

#include <inttypes.h>
#include <muster/alloc.h>
#include <muster/toolkit/map.h>
#include <stdlib.h>
#include <string.h>

/* The fields that end a query. They are counted from the end, because the map's name before them may hold spaces. */
enum { WIDTH, HEIGHT, START_X, START_Y, GOAL_X, GOAL_Y, LENGTH, FIELD_COUNT };

static const char *const FIELD_NAMES[LENGTH] = {"width", "height", "start x", "start y", "goal x", "goal y"};

typedef struct {
    scanner_t scanner;
    grid_size_t size;
    buffer_t last_words[FIELD_COUNT]; /* a ring */
    size_t word_count;
    query_t *queries;
    size_t count;
    size_t capacity;
} reader_t;

static const char *field(reader_t *self, size_t which)
{
    return buffer_text(&self->last_words[(self->word_count + which) % FIELD_COUNT]);
}

static bool read_fields(reader_t *self, int64_t numbers[LENGTH])
{
    scanner_t *scanner = &self->scanner;
    self->word_count = 0;
    for (const char *word = scanner_word(scanner); word; word = scanner_word(scanner)) {
        buffer_assign(&self->last_words[self->word_count++ % FIELD_COUNT], bytes_of_string(word));
    }
    if (self->word_count <= FIELD_COUNT) {
        return scanner_reject(scanner, "a query needs nine fields: bucket, map, width, height, start x, start y, "
                                       "goal x, goal y and length");
    }
    for (size_t i = 0; i < LENGTH; i++) {
        if (!text_to_int(field(self, i), &numbers[i])) {
            return scanner_reject(scanner, "the %s must be a whole number, not %s", FIELD_NAMES[i],
                                  scanner_quote(scanner, field(self, i)));
        }
    }
    double length = 0;
    return text_to_real(field(self, LENGTH), &length) ||
           scanner_reject(scanner, "the length must be a number, not %s", scanner_quote(scanner, field(self, LENGTH)));
}

static bool read_size(reader_t *self, const int64_t numbers[LENGTH])
{
    for (size_t side = WIDTH; side <= HEIGHT; side++) {
        if (numbers[side] < 1 || numbers[side] > MAP_MAX_GRID_SIDE) {
            return scanner_reject(&self->scanner, "the %s must be from 1 to the limit of %d, not %" PRId64,
                                  FIELD_NAMES[side], MAP_MAX_GRID_SIDE, numbers[side]);
        }
    }
    if (self->count == 0) {
        self->size = (grid_size_t){numbers[WIDTH], numbers[HEIGHT]};
    }
    return (numbers[WIDTH] == self->size.width && numbers[HEIGHT] == self->size.height) ||
           scanner_reject(&self->scanner,
                          "this query is for a map of %" PRId64 " by %" PRId64 ", but the first is for %" PRId64
                          " by %" PRId64 "; give each map's queries a file of their own",
                          numbers[WIDTH], numbers[HEIGHT], self->size.width, self->size.height);
}

static bool read_end(reader_t *self, const char *name, int64_t column, int64_t row, query_end_t *out)
{
    *out = (query_end_t){.column = column, .row = row};
    return (column >= 0 && column < self->size.width && row >= 0 && row < self->size.height) ||
           scanner_reject(&self->scanner, "the %s (%" PRId64 ", %" PRId64 ") is outside the map", name, column, row);
}

static bool read_query(reader_t *self)
{
    if (self->count == QUERIES_MAX_COUNT) {
        return scanner_reject(&self->scanner, "more than the limit of %d queries", QUERIES_MAX_COUNT);
    }
    query_t query = {.line = self->scanner.line};
    int64_t numbers[LENGTH];
    if (!read_fields(self, numbers) || !read_size(self, numbers) ||
        !read_end(self, "start", numbers[START_X], numbers[START_Y], &query.from) ||
        !read_end(self, "goal", numbers[GOAL_X], numbers[GOAL_Y], &query.to)) {
        return false;
    }
    self->queries = alloc_reserve(self->queries, &self->capacity, self->count + 1, sizeof query);
    self->queries[self->count++] = query;
    return true;
}

static bool read_version(scanner_t *scanner)
{
    const char *word = scanner_word(scanner);
    double version = 0;
    return (word && text_to_real(word, &version) && version == 1) ||
           scanner_reject(scanner, "the version must be 1, not %s", scanner_quote(scanner, word ? word : ""));
}

static bool read_records(reader_t *self)
{
    scanner_t *scanner = &self->scanner;
    for (const char *word = scanner_record(scanner); word; word = scanner_record(scanner)) {
        if (!(strcasecmp(word, "version") == 0 ? read_version(scanner) : read_query(self))) {
            return false;
        }
    }
    return self->count > 0 || scanner_reject(scanner, "the file has no queries");
}

bool queries_read(arena_t *arena, bytes_t saved, const char *file, queries_t *out, problem_t *problem)
{
    reader_t reader = {0};
    bool ok = scanner_open(&reader.scanner, saved, file, problem) && read_records(&reader);
    if (ok) {
        query_t *items = (query_t *)arena_copy(arena, reader.queries, reader.count * sizeof(query_t));
        *out = (queries_t){.file = file, .size = reader.size, .items = items, .count = reader.count};
    }
    scanner_close(&reader.scanner);
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        buffer_release(&reader.last_words[i]);
    }
    free(reader.queries);
    return ok;
}

static bool locate_end(const graph_t *graph, const char *name, query_end_t *end, problem_t *problem)
{
    return graph_find_cell(graph, end->column, end->row, &end->waypoint) ||
           problem_set(problem, "the %s (%" PRId64 ", %" PRId64 ") is a blocked cell", name, end->column, end->row);
}

graph_t *queries_locate(queries_t *self, const graph_t *map, problem_t *problem)
{
    if (!graph_is_grid(map)) {
        problem_write(problem, "%s: queries name grid cells, but the map is not a Moving AI grid", self->file);
        return NULL;
    }
    graph_t *graph = terrain_scale(map, self->size, problem);
    for (query_t *query = self->items; query < self->items + self->count; query++) {
        if (!graph || !locate_end(graph, "start", &query->from, problem) ||
            !locate_end(graph, "goal", &query->to, problem)) {
            (void)problem_prefix(problem, "%s:%d: ", self->file, query->line);
            graph_destroy(&graph);
            break;
        }
    }
    return graph;
}
