#include "toolkit/map/obj.h"

#include "common/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <muster/alloc.h>
#include <muster/toolkit/map.h>
#include <stdlib.h>
#include <string.h>

/* Anything smaller counts as 0. The square of a smaller difference could underflow, and give an edge no length. */
static const double LEAST_COORDINATE = 1e-100;

/* An index of a vertex that the file had not yet given. */
typedef struct {
    int64_t index;
    int line;
} forward_reference_t;

typedef struct {
    scanner_t *scanner;
    draft_t *draft;
    forward_reference_t *forward_references; /* each with a higher index than the one before */
    size_t forward_reference_count;
    size_t forward_reference_capacity;
} reader_t;

static bool read_number(scanner_t *scanner, const char *word, double *out)
{
    return text_to_real(word, out) ||
           scanner_reject(scanner, "%s is not a finite number%s", scanner_quote(scanner, word),
                          strchr(word, ',') ? " (write decimals with a point, and only spaces between numbers)" : "");
}

static bool read_coordinate(scanner_t *scanner, double *out)
{
    const char *word = scanner_word(scanner);
    if (!word) {
        return scanner_reject(scanner, "a vertex needs three coordinates");
    }
    if (!read_number(scanner, word, out)) {
        return false;
    }
    if (fabs(*out) > MAP_MAX_COORDINATE) {
        return scanner_reject(scanner, "the coordinate %s is beyond the limit of %d", scanner_quote(scanner, word),
                              MAP_MAX_COORDINATE);
    }
    *out = fabs(*out) < LEAST_COORDINATE ? 0 : *out;
    return true;
}

static bool read_vertex(scanner_t *scanner, draft_t *draft)
{
    if (draft->position_count == MAP_MAX_WAYPOINTS) {
        return scanner_reject(scanner, "more than the limit of %d vertices", MAP_MAX_WAYPOINTS);
    }
    vec3_t at = {0};
    if (!read_coordinate(scanner, &at.x) || !read_coordinate(scanner, &at.y) || !read_coordinate(scanner, &at.z)) {
        return false;
    }
    for (const char *word = scanner_word(scanner); word; word = scanner_word(scanner)) {
        double weight_or_colour = 0;
        if (!read_number(scanner, word, &weight_or_colour)) {
            return false;
        }
    }
    draft_add_position(draft, at);
    return true;
}

/* Reads v, v/vt, v//vn or v/vt/vn. An index too large for `out` saturates, and so fails the check of its range. */
static bool parse_index(const char *word, int64_t *out)
{
    char *end = NULL;
    *out = strtoll(word, &end, 10);
    if (end == word) {
        return false;
    }
    for (int part = 0; part < 2 && *end == '/'; part++) {
        (void)strtoll(end + 1, &end, 10);
    }
    return *end == '\0';
}

static void note_forward_reference(reader_t *self, int64_t index)
{
    if (self->forward_reference_count == 0 ||
        index > self->forward_references[self->forward_reference_count - 1].index) {
        self->forward_references = alloc_reserve(self->forward_references, &self->forward_reference_capacity,
                                                 self->forward_reference_count + 1, sizeof(forward_reference_t));
        self->forward_references[self->forward_reference_count++] = (forward_reference_t){index, self->scanner->line};
    }
}

static bool check_forward_references(reader_t *self)
{
    size_t count = self->draft->position_count;
    for (size_t i = 0; i < self->forward_reference_count; i++) {
        if (self->forward_references[i].index > (int64_t)count) {
            return problem_set(self->scanner->problem, "%s:%d: there is no vertex %" PRId64 "; the file has %zu",
                               self->scanner->file, self->forward_references[i].line, self->forward_references[i].index,
                               count);
        }
    }
    return true;
}

static bool read_index(reader_t *self, const char *word, uint32_t *out)
{
    scanner_t *scanner = self->scanner;
    int64_t count = (int64_t)self->draft->position_count;
    int64_t index = 0;
    if (!parse_index(word, &index)) {
        return scanner_reject(scanner, "%s is not a vertex index", scanner_quote(scanner, word));
    }
    if (index == 0) {
        return scanner_reject(scanner, "there is no vertex 0; indices count from 1");
    }
    if (index < -count || index > MAP_MAX_WAYPOINTS) {
        return scanner_reject(scanner, "there is no vertex %s; the file has %" PRId64 " so far",
                              scanner_quote(scanner, word), count);
    }
    if (index > count) {
        note_forward_reference(self, index);
    }
    *out = (uint32_t)(index < 0 ? count + index : index - 1);
    return true;
}

static bool add_edge(reader_t *self, uint32_t a, uint32_t b)
{
    if (self->draft->edge_count == MAP_MAX_EDGES) {
        return scanner_reject(self->scanner, "more than the limit of %d edges", MAP_MAX_EDGES);
    }
    draft_add_edge(self->draft, a, b);
    return true;
}

/* A face of two vertices is allowed, because some exporters write a loose edge that way. */
static bool read_chain(reader_t *self, bool closed)
{
    uint32_t first = 0;
    uint32_t last = 0;
    size_t count = 0;
    for (const char *word = scanner_word(self->scanner); word; word = scanner_word(self->scanner)) {
        uint32_t vertex = 0;
        if (!read_index(self, word, &vertex) || (count > 0 && !add_edge(self, last, vertex))) {
            return false;
        }
        first = count++ == 0 ? vertex : first;
        last = vertex;
    }
    if (count < 2) {
        return scanner_reject(self->scanner, "a %s needs at least two vertices", closed ? "face" : "line");
    }
    return !closed || add_edge(self, last, first);
}

static bool read_record(reader_t *self, const char *keyword)
{
    int letter = tolower((unsigned char)keyword[0]);
    if ((letter != 'v' && letter != 'f' && letter != 'l') || isalpha((unsigned char)keyword[1])) {
        return true;
    }
    if (keyword[1] != '\0') {
        return scanner_reject(self->scanner, "%s needs a space after its \"%c\"", scanner_quote(self->scanner, keyword),
                              keyword[0]);
    }
    return letter == 'v' ? read_vertex(self->scanner, self->draft) : read_chain(self, letter == 'f');
}

static bool read_records(reader_t *self)
{
    for (const char *keyword = scanner_record(self->scanner); keyword; keyword = scanner_record(self->scanner)) {
        if (!read_record(self, keyword)) {
            return false;
        }
    }
    return true;
}

bool obj_read(scanner_t *scanner, draft_t *draft)
{
    reader_t reader = {.scanner = scanner, .draft = draft};
    bool ok = read_records(&reader) && check_forward_references(&reader);
    free(reader.forward_references);
    if (!ok) {
        return false;
    }
    if (draft->position_count == 0) {
        return scanner_reject(scanner, "the map has no edges; expected a Wavefront OBJ file with \"v\" records, or a "
                                       "Moving AI grid that starts with \"type octile\"");
    }
    draft_weld(draft);
    return draft->edge_count > 0 ||
           scanner_reject(scanner, "the map has no edges; no \"f\" or \"l\" record joins two different points");
}
