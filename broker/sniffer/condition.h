/* A test of one field of a message's content, as `--where` writes it: `distance<20`, `goals.name=red-*`, `goal`. */
#pragma once

#include <muster/value.h>

typedef enum {
    CONDITION_PRESENT,
    CONDITION_EQUAL,
    CONDITION_UNEQUAL,
    CONDITION_BELOW,
    CONDITION_AT_MOST,
    CONDITION_ABOVE,
    CONDITION_AT_LEAST,
} condition_kind_t;

typedef struct {
    const char *path;
    condition_kind_t kind;
    const char *operand; /* a shell pattern, where the field is a string */
    double number;       /* NAN when the operand is none */
} condition_t;

bool condition_parse(arena_t *arena, const char *text, condition_t *out, problem_t *problem);

/* A path that meets a list without an index goes into every item, and one item that passes is enough. A content that
 * lacks the field passes no test. */
bool condition_holds(const condition_t *self, const value_t *content);
