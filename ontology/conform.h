/* Checks a value against a type, and gives its canonical form: fields in the order of their definition, defaults
 * filled in, and reals where a peer sent integers. Two values that mean the same then encode to the same bytes. */
#pragma once

#include <muster/type.h>

enum { CONFORM_MAX_FILE_BYTES = 64 << 20 };

/* An error names the field, starting from `place`, which may be "". Nil counts as absent.
 *
 * A value from YAML (one with an origin) is read more leniently than one that a program sent: keys and enums may be in
 * any letter case, a number may stand for a string, and a path for a file, which is read relative to the YAML file's
 * folder. The result keeps the origins, and borrows from `value`. */
bool conform(arena_t *arena, const type_t *type, const value_t *value, const char *place, value_t *out,
             problem_t *problem);

/* Checks what even a value with no type must satisfy: finite numbers and a bounded depth. */
bool conform_untyped(const value_t *value, const char *place, problem_t *problem);
