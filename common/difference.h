/* Where two values part ways. */
#pragma once

#include <muster/value.h>

/* Appends to a place in `out` the dotted path to the first part in which two unequal values differ, then
 * " is A <a_label> and B <b_label>". */
void difference_describe(buffer_t *out, const value_t *a, const char *a_label, const value_t *b, const char *b_label);
