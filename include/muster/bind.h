/* Converts between values and the C structs that the build generates from an ontology file. */
#pragma once

#include <muster/export.h>
#include <muster/type.h>

/* Converts `value`, which may be NULL, to a struct that borrows from it. This never fails: a field that is missing or
 * of another type takes its default, or else zero or "", and unknown keys are ignored. That is how a rebuilt agent
 * keeps the fields of its memory that it still has. To refuse bad input, use bind_checked(). */
void *bind_value(arena_t *arena, const type_t *type, const value_t *value) MUSTER_PREFIXED(bind_value)
    __attribute__((returns_nonnull));

/* Validates `value` against the type, then converts it. NULL if it is invalid. */
void *bind_checked(arena_t *arena, const type_t *type, const value_t *value, const char *place, problem_t *problem)
    MUSTER_PREFIXED(bind_checked);

/* Converts a struct to a value that borrows from it. A NULL string that is not optional counts as "". */
value_t lift_content(arena_t *arena, content_t content) MUSTER_PREFIXED(lift_content);
