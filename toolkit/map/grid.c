#include "toolkit/map/grid.h"

#include <inttypes.h>
#include <muster/alloc.h>
#include <muster/text.h>
#include <muster/toolkit/map.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(MAP_MAX_EDGES >= 4 * MAP_MAX_WAYPOINTS, "a cell adds up to four edges, which are not counted");

static const char PASSABLE[] = ".GSgs";
static const char TERRAIN[] = ".GSgs@OTWotw";
static const uint32_t BLOCKED = UINT32_MAX;

bool grid_starts_with(const char *word)
{
    return strcasecmp(word, "type") == 0 || strcasecmp(word, "height") == 0 || strcasecmp(word, "width") == 0;
}

static bool read_type(scanner_t *scanner)
{
    const char *word = scanner_word(scanner);
    return (word && strcasecmp(word, "octile") == 0) ||
           scanner_reject(scanner, "the type must be \"octile\", not %s", scanner_quote(scanner, word ? word : ""));
}

static bool read_side(scanner_t *scanner, const char *name, int64_t *out)
{
    if (*out != 0) {
        return scanner_reject(scanner, "the %s is given twice", name);
    }
    const char *word = scanner_word(scanner);
    return (word && text_to_int(word, out) && *out >= 1 && *out <= MAP_MAX_GRID_SIDE) ||
           scanner_reject(scanner, "the %s must be a whole number from 1 to the limit of %d, not %s", name,
                          MAP_MAX_GRID_SIDE, scanner_quote(scanner, word ? word : ""));
}

static bool read_setting(scanner_t *scanner, const char *key, grid_size_t *size)
{
    if (strcasecmp(key, "type") == 0) {
        return read_type(scanner);
    }
    if (strcasecmp(key, "height") == 0) {
        return read_side(scanner, "height", &size->height);
    }
    if (strcasecmp(key, "width") == 0) {
        return read_side(scanner, "width", &size->width);
    }
    return scanner_reject(scanner, "expected type, height, width or map, not %s", scanner_quote(scanner, key));
}

static bool expect_end_of_line(scanner_t *scanner)
{
    const char *word = scanner_word(scanner);
    return !word || scanner_reject(scanner, "expected the end of the line, not %s", scanner_quote(scanner, word));
}

static bool read_header(scanner_t *scanner, grid_size_t *size)
{
    for (const char *key = scanner_record(scanner); key; key = scanner_record(scanner)) {
        if (strcasecmp(key, "map") == 0) {
            return size->width > 0 && size->height > 0
                       ? expect_end_of_line(scanner)
                       : scanner_reject(scanner, "the %s must come before \"map\"", size->width ? "height" : "width");
        }
        if (!read_setting(scanner, key, size) || !expect_end_of_line(scanner)) {
            return false;
        }
    }
    return scanner_reject(scanner, "the file ends before the line \"map\"");
}

static bool check_row(scanner_t *scanner, const char *cells, int64_t width)
{
    size_t known = strspn(cells, TERRAIN);
    if (cells[known] != '\0') {
        return scanner_reject(scanner, "unknown terrain at %s; . G S are passable, and @ O T W are blocked",
                              scanner_quote(scanner, cells + known));
    }
    return (int64_t)known == width ||
           scanner_reject(scanner, "the width is %" PRId64 ", but this row's is %zu", width, known);
}

/* `above` and `here` hold the waypoints of two rows. Each edge is added from the end that is read last. */
static void join_cell(draft_t *draft, const uint32_t *above, const uint32_t *here, size_t column)
{
    bool left = column > 0 && here[column - 1] != BLOCKED;
    bool right = (int64_t)column + 1 < draft->grid_size.width && here[column + 1] != BLOCKED;
    bool up = above[column] != BLOCKED;
    if (up && left && above[column - 1] != BLOCKED) {
        draft_add_edge(draft, here[column], above[column - 1]);
    }
    if (up) {
        draft_add_edge(draft, here[column], above[column]);
    }
    if (up && right && above[column + 1] != BLOCKED) {
        draft_add_edge(draft, here[column], above[column + 1]);
    }
    if (left) {
        draft_add_edge(draft, here[column], here[column - 1]);
    }
}

static bool read_row(scanner_t *scanner, draft_t *draft, int64_t row, const uint32_t *above, uint32_t *here)
{
    grid_size_t size = draft->grid_size;
    const char *cells = scanner_record(scanner);
    if (!cells) {
        return scanner_reject(scanner, "the file ends after %" PRId64 " of %" PRId64 " rows", row, size.height);
    }
    if (!check_row(scanner, cells, size.width)) {
        return false;
    }
    for (size_t column = 0; column < (size_t)size.width; column++) {
        bool passable = strchr(PASSABLE, cells[column]) != NULL;
        here[column] = passable ? draft_add_position(draft, (vec3_t){(double)column, (double)row, 0}) : BLOCKED;
    }
    if (draft->position_count > MAP_MAX_WAYPOINTS) {
        return scanner_reject(scanner, "more than the limit of %d passable cells", MAP_MAX_WAYPOINTS);
    }
    for (size_t column = 0; column < (size_t)size.width; column++) {
        if (here[column] != BLOCKED) {
            join_cell(draft, above, here, column);
        }
    }
    return expect_end_of_line(scanner);
}

static bool read_rows(scanner_t *scanner, draft_t *draft)
{
    size_t width = (size_t)draft->grid_size.width;
    uint32_t *above = alloc_zeroed(width, sizeof *above);
    uint32_t *here = alloc_zeroed(width, sizeof *here);
    for (size_t column = 0; column < width; column++) {
        above[column] = BLOCKED;
    }
    /* Among the rows, a `#` is more likely meant as a wall than as a comment. */
    scanner->keep_comments = true;
    bool ok = true;
    for (int64_t row = 0; ok && row < draft->grid_size.height; row++) {
        ok = read_row(scanner, draft, row, above, here);
        memcpy(above, here, width * sizeof *here);
    }
    scanner->keep_comments = false;
    free(above);
    free(here);
    return ok;
}

bool grid_read(scanner_t *scanner, draft_t *draft)
{
    if (!read_header(scanner, &draft->grid_size) || !read_rows(scanner, draft)) {
        return false;
    }
    if (scanner_record(scanner)) {
        return scanner_reject(scanner, "more rows than the height of %" PRId64, draft->grid_size.height);
    }
    return draft->edge_count > 0 || scanner_reject(scanner, "the map has no edges; no two passable cells share a side");
}
