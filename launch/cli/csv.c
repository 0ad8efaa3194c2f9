#include "launch/cli/csv.h"

#include "common/text.h"

#include <math.h>
#include <muster/alloc.h>
#include <muster/names.h>
#include <stdlib.h>
#include <string.h>

static bool passes_for_formula(const char *text)
{
    char first = text[strspn(text, " ")];
    return first && strchr("=+-@", first) && !text_to_real(text, &(double){0});
}

/* pandas' read_csv takes these as missing values by default, even in quotes. */
static bool passes_for_missing(const char *text)
{
    static const char *const missing[] = {"",     "#N/A",   "#N/A N/A", "#NA",  "-1.#IND", "-1.#QNAN", "-NaN",
                                          "-nan", "1.#IND", "1.#QNAN",  "<NA>", "N/A",     "NA",       "NULL",
                                          "NaN",  "None",   "n/a",      "nan",  "null"};
    return names_find(missing, COUNT_OF(missing), text) < COUNT_OF(missing);
}

static bool needs_apostrophe(const char *text)
{
    return text[0] == '\'' || passes_for_formula(text) || passes_for_missing(text);
}

static bool passes_for_number(const char *text, double *number)
{
    char *end = NULL;
    *number = strtod(text, &end);
    return end != text && !end[strspn(end, " ")] && !strpbrk(text, "xX");
}

void csv_survey(csv_column_t *self, const char *text)
{
    double number = 0;
    if (strcasecmp(text, "true") == 0 || strcasecmp(text, "false") == 0) {
        self->has_booleans = true;
        self->has_odd_spelling |= strcmp(text, "true") != 0 && strcmp(text, "false") != 0;
    } else if (!needs_apostrophe(text) && passes_for_number(text, &number)) {
        buffer_t usual = {0};
        csv_add_number(&usual, number);
        self->has_numbers = true;
        self->has_odd_spelling |= fabs(number) >= 1e15 || strcmp(text, buffer_text(&usual)) != 0;
        buffer_release(&usual);
    } else {
        self->has_words = true;
    }
}

void csv_add_text(buffer_t *out, const char *text)
{
    csv_add_cell(out, &(csv_column_t){0}, text);
}

void csv_add_cell(buffer_t *out, const csv_column_t *column, const char *text)
{
    bool is_misread = column->has_odd_spelling && !column->has_words && column->has_numbers != column->has_booleans;
    buffer_t printable = {0};
    text_add_printable(&printable, bytes_of_string(text));
    text = buffer_text(&printable);
    const char *quote = strpbrk(text, ",;\"") ? "\"" : ""; /* some spreadsheets split at semicolons */
    buffer_format(out, "%s%s", quote, is_misread || needs_apostrophe(text) ? "'" : "");
    for (; *text; text++) {
        buffer_add(out, *text == '"' ? "\"" : "");
        buffer_append(out, text, 1);
    }
    buffer_add(out, quote);
    buffer_release(&printable);
}

const char *csv_take_text(arena_t *arena, const char **line)
{
    buffer_t text = {0};
    const char *c = *line;
    for (bool is_quoted = false; *c && (is_quoted || *c != ','); c++) {
        if (*c != '"' || (is_quoted && c[1] == '"')) {
            buffer_append(&text, c, 1);
            c += *c == '"';
        } else {
            is_quoted = !is_quoted;
        }
    }
    *line = c + (*c == ',');
    const char *taken = arena_string(arena, buffer_text(&text));
    buffer_release(&text);
    return taken;
}

void csv_add_number(buffer_t *out, double number)
{
    if (number == floor(number) && fabs(number) < 1e15) {
        buffer_format(out, "%.0f", number + 0.0);
    } else if (isfinite(number)) {
        text_add_real(out, number);
    }
}
