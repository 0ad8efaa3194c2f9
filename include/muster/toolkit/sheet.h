/* Definitions that depend on each other, as in a spreadsheet. A cell's value always reflects the latest inputs.
 * The definitions of a sheet are fixed: to redefine, make a new sheet and drop the old one only if
 * that succeeds. */
#pragma once

#include <muster/export.h>
#include <muster/problem.h>
#include <stddef.h>
#include <stdint.h>

enum { SHEET_MAX_CELLS = 2000, FORMULA_MAX_BYTES = 1000, FORMULA_MAX_NAME_BYTES = 64 };
#define NO_CELL SIZE_MAX

typedef struct sheet sheet_t;

/* A cell with a text is a definition. One without holds `value`, which is constant unless the cell is an input. */
typedef struct {
    const char *name; /* NULL for a cell that no other can use */
    const char *text;
    size_t indent; /* the columns before the text, in what its author wrote */
    double value;
    bool is_input;
} sheet_cell_t;

/* A name that a definition uses. */
typedef struct {
    const char *name;
    size_t column; /* of its first use */
} mention_t;

/* Whether a definition could use `name`: a letter, then letters, digits and "_", and no word of the language. */
bool formula_allows_name(const char *name) MUSTER_PREFIXED(formula_allows_name);

/* Cells keep their indexes, and their names must outlive the sheet. It refuses a syntax error, an unknown or repeated
 * name, a cycle, and a definition that is never finite; `blamed` is then the cell at fault. */
sheet_t *sheet_new(const sheet_cell_t *cells, size_t count, size_t *blamed, problem_t *problem)
    MUSTER_PREFIXED(sheet_new);
void sheet_destroy(sheet_t **self) MUSTER_PREFIXED(sheet_destroy);

/* NO_CELL when there is none of that name. */
size_t sheet_find(const sheet_t *self, const char *name) MUSTER_PREFIXED(sheet_find);

void sheet_assign(sheet_t *self, size_t input, double value) MUSTER_PREFIXED(sheet_assign);

/* A definition that the present inputs leave infinite, or no number, counts as 0. */
double sheet_value(sheet_t *self, size_t cell) MUSTER_PREFIXED(sheet_value);

/* Whether the cell is an input or depends on one, however indirectly. */
bool sheet_varies(const sheet_t *self, size_t cell) MUSTER_PREFIXED(sheet_varies);

/* The names that the cell's own text uses. */
const mention_t *sheet_mentions(const sheet_t *self, size_t cell, size_t *count) MUSTER_PREFIXED(sheet_mentions);
