/* Describes the first difference between two values. */
#pragma once

#include <muster/value.h>

/* `out` holds a dotted path, which may be empty. Extends it to the first place where two unequal values differ, then
 * appends " is A <a_label> and B <b_label>". */
void difference_describe(buffer_t *out, const value_t *a, const char *a_label, const value_t *b, const char *b_label);

/* Appends one of those two halves, cut short if it is long. */
void difference_add_side(buffer_t *out, const value_t *value, const char *label);

/* `found` with just the keys of `recorded`, at any depth, to compare it with what an earlier version stored. */
value_t difference_drop_new_keys(arena_t *arena, const value_t *recorded, const value_t *found);
