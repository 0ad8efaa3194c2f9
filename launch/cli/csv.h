/* Writes CSV cells so that neither a spreadsheet nor pandas misreads them. */
#pragma once

#include <muster/arena.h>
#include <muster/buffer.h>

/* Text that would pass for a formula or a missing value gets an apostrophe before it, and so does text that starts with
 * one. Control characters are spelt as escapes, so a row is always one line. */
void csv_add_text(buffer_t *out, const char *text);

/* What a column of text holds. pandas reads one that is all numbers, or all booleans, as such, and so takes 7 and 007,
 * or true and True, for the same. It starts zeroed. */
typedef struct {
    bool has_words, has_numbers, has_booleans;
    bool has_odd_spelling; /* such as 007, which pandas would read as 7 */
} csv_column_t;

void csv_survey(csv_column_t *self, const char *text);

/* As csv_add_text(), once the whole column is surveyed. If it would lose a spelling, each cell gets an apostrophe. */
void csv_add_cell(buffer_t *out, const csv_column_t *column, const char *text);

/* Takes the first cell off a line, and gives it without its quotes. */
const char *csv_take_text(arena_t *arena, const char **line);

/* It reads back exactly. NaN leaves the cell empty. */
void csv_add_number(buffer_t *out, double number);
