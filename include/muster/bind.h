/* Between values and the C structs that the build derives from an ontology file. */
#pragma once

#include <muster/export.h>
#include <muster/type.h>

/* A struct for `value`, from which it borrows. This never fails: a field that is missing or of another type takes its
 * default, or else zero or "", and unknown keys are passed over. That is how a rebuilt agent takes over the part of
 * its memory that it still has. `value` may be NULL. To refuse bad input, conform it first. */
void *bind_value(arena_t *arena, const type_t *type, const value_t *value) MUSTER_PREFIXED(bind_value)
    __attribute__((returns_nonnull));

/* Conforms `value`, then binds it. NULL when it does not conform. */
void *bind_checked(arena_t *arena, const type_t *type, const value_t *value, const char *place, problem_t *problem)
    MUSTER_PREFIXED(bind_checked);

/* The value of a struct, from which it borrows. A NULL string that is not optional counts as "". */
value_t lift_content(arena_t *arena, content_t content) MUSTER_PREFIXED(lift_content);
