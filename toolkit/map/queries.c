#include "toolkit/map/queries.h"

#include "common/text.h"
#include "toolkit/map/scanner.h"

#include <inttypes.h>
#include <muster/alloc.h>
#include <stdlib.h>
#include <string.h>

/* The fields that end a query. They are counted from the end, because the map's name before them may hold spaces. */
enum { WIDTH, HEIGHT, START_X, START_Y, GOAL_X, GOAL_Y, LENGTH, FIELD_COUNT };

static const char *const FIELD_NAMES[LENGTH] = {"width", "height", "start x", "start y", "goal x", "goal y"};

typedef struct {
    scanner_t scanner;
    const graph_t *graph;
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

static bool find_end(reader_t *self, const char *name, int64_t column, int64_t row, waypoint_t *out)
{
    grid_size_t size = graph_grid_size(self->graph);
    bool inside = column >= 0 && column < size.width && row >= 0 && row < size.height;
    return graph_find_cell(self->graph, column, row, out) ||
           scanner_reject(&self->scanner, "the %s (%" PRId64 ", %" PRId64 ") is %s", name, column, row,
                          inside ? "a blocked cell" : "outside the map");
}

static bool read_query(reader_t *self)
{
    if (self->count == QUERIES_MAX_COUNT) {
        return scanner_reject(&self->scanner, "more than the limit of %d queries", QUERIES_MAX_COUNT);
    }
    query_t query = {.line = self->scanner.line};
    int64_t numbers[LENGTH];
    if (!read_fields(self, numbers)) {
        return false;
    }
    grid_size_t size = graph_grid_size(self->graph);
    if (numbers[WIDTH] != size.width || numbers[HEIGHT] != size.height) {
        return scanner_reject(&self->scanner,
                              "the query is for a map of %" PRId64 " by %" PRId64 ", but the map is %" PRId64
                              " by %" PRId64,
                              numbers[WIDTH], numbers[HEIGHT], size.width, size.height);
    }
    if (!find_end(self, "start", numbers[START_X], numbers[START_Y], &query.from) ||
        !find_end(self, "goal", numbers[GOAL_X], numbers[GOAL_Y], &query.to)) {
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

bool queries_read(arena_t *arena, const graph_t *graph, bytes_t saved, const char *file, query_t **queries,
                  size_t *count, problem_t *problem)
{
    if (!graph_is_grid(graph)) {
        return problem_set(problem, "%s: queries name grid cells, but the map is not a Moving AI grid", file);
    }
    reader_t reader = {.graph = graph};
    bool ok = scanner_open(&reader.scanner, saved, file, problem) && read_records(&reader);
    if (ok) {
        *queries = (query_t *)arena_copy(arena, reader.queries, reader.count * sizeof(query_t));
        *count = reader.count;
    }
    scanner_close(&reader.scanner);
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        buffer_release(&reader.last_words[i]);
    }
    free(reader.queries);
    return ok;
}
