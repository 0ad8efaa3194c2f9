/* Checks a value against a type, and gives its canonical form: fields in the order of their definition, defaults
 * filled in, and reals where a peer sent integers. Two values that mean the same then encode to the same bytes. */
#pragma once

#include <muster/type.h>

enum {
    CONFORM_MAX_FILE_BYTES = 64 << 20,
    CONFORM_MAX_FILLED = 250000, /* absent fields and their defaults' parts, or a list of `{}` could fill the memory */
};

/* An error names the field, starting from `place`, which may be "". Nil counts as absent.
 *
 * What a person wrote (a value with an origin) is read more kindly than what a program sent: keys and enums in any
 * letter case, a number where a string belongs, and a path where a file belongs, which is read from the folder of the
 * file that names it. The result keeps the origins, and borrows from `value`. */
bool conform(arena_t *arena, const type_t *type, const value_t *value, const char *place, value_t *out,
             problem_t *problem);

/* Checks what any value must keep to: finite numbers and a bounded depth. */
bool conform_untyped(const value_t *value, const char *place, problem_t *problem);
