#include "toolkit/map/grid.h"

#include "toolkit/map/terrain.h"

#include <inttypes.h>
#include <muster/alloc.h>
#include <muster/text.h>
#include <muster/toolkit/map.h>
#include <stdlib.h>
#include <string.h>

static const char LAND[] = ".GSgs";
static const char WATER[] = "Ww";
static const char TERRAIN[] = ".GSgsWw@OTot";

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
        return scanner_reject(scanner, "unknown terrain at %s; . G S are land, W is water, and @ O T are blocked",
                              scanner_quote(scanner, cells + known));
    }
    return (int64_t)known == width ||
           scanner_reject(scanner, "the width is %" PRId64 ", but this row's is %zu", width, known);
}

static uint8_t terrain_of(char cell)
{
    return strchr(LAND, cell) ? TERRAIN_LAND : strchr(WATER, cell) ? TERRAIN_WATER : TERRAIN_BLOCKED;
}

static bool read_row(scanner_t *scanner, grid_size_t size, int64_t row, uint8_t *out, size_t *passable)
{
    const char *cells = scanner_record(scanner);
    if (!cells) {
        return scanner_reject(scanner, "the file ends after %" PRId64 " of %" PRId64 " rows", row, size.height);
    }
    if (!check_row(scanner, cells, size.width)) {
        return false;
    }
    for (int64_t column = 0; column < size.width; column++) {
        out[column] = terrain_of(cells[column]);
        *passable += out[column] != TERRAIN_BLOCKED;
    }
    if (*passable > MAP_MAX_WAYPOINTS) {
        return scanner_reject(scanner, "more than the limit of %d passable cells", MAP_MAX_WAYPOINTS);
    }
    return expect_end_of_line(scanner);
}

static bool read_rows(scanner_t *scanner, draft_t *draft)
{
    grid_size_t size = draft->grid_size;
    uint8_t *cells = NULL;
    size_t capacity = 0;
    size_t passable = 0;
    /* Among the rows, a `#` is more likely meant as a wall than as a comment. */
    scanner->keep_comments = true;
    bool ok = true;
    for (int64_t row = 0; ok && row < size.height; row++) {
        cells = alloc_reserve(cells, &capacity, (size_t)((row + 1) * size.width), sizeof *cells);
        ok = read_row(scanner, size, row, cells + row * size.width, &passable);
    }
    scanner->keep_comments = false;
    if (ok) {
        terrain_join(cells, draft);
    }
    free(cells);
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
    return draft->edge_count > 0 ||
           scanner_reject(scanner, "the map has no edges; no two cells of land, or of water, share a side");
}
