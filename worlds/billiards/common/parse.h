/* Parses the settings' texts into the clauses and cells of a rulebook that has no sheet yet. */
#pragma once

#include "common/rulebook.h"

/* A part of a clause's text. */
typedef struct {
    const char *start;
    const char *end;
} span_t;

span_t span_of(const char *text);
span_t span_trim(span_t self);

/* Takes from `rest` what lies before the first `separator` outside brackets. With none it takes all, and `rest.start`
 * becomes NULL. */
span_t span_take(span_t *rest, char separator);

/* Adds a cell for a part of the clause's text, and returns its index. `name` may be NULL. */
size_t parse_expression(rulebook_t *self, clause_t *clause, const char *name, span_t part);

/* Adds a cell for each item of a list such as "x, y", and returns how many there were. */
size_t parse_list(rulebook_t *self, clause_t *clause, span_t list);

/* Adds the cells of all but the protocol, which only gets its clauses. */
bool parse_settings(rulebook_t *self, settings_error_t *error);

void settings_error_write(settings_error_t *self, const char *path, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
#define settings_error_set(...) (settings_error_write(__VA_ARGS__), problem_failure())
