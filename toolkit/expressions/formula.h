/* One arithmetic expression over names. muParser evaluates it; this keeps out what muParser would get wrong. */
#pragma once

#include <muster/arena.h>
#include <muster/toolkit/sheet.h>

typedef struct {
    mention_t *mentions; /* each name once, in the order of the text */
    size_t mention_count;
    double *arguments; /* one for each mention, for the caller to fill in before formula_evaluate() */
    void *parser;      /* costly to make, so NULL when the formula is one number or one name */
    const double *lone;
} formula_t;

/* `text` begins in `first_column` of what its author wrote, and an error says "column N: ...". Whether or not it
 * succeeds, formula_release() must follow before the arena ends. */
bool formula_parse(formula_t *self, arena_t *arena, const char *text, size_t first_column, problem_t *problem);

/* It may be infinite or no number. */
double formula_evaluate(const formula_t *self);

void formula_release(formula_t *self);
