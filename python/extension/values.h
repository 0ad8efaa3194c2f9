/* Converts between Muster's values and Python's plain data. */
#pragma once

#include "native.h"

/* None, a bool, an int, a float, a str, bytes, a list or a dict. */
PyObject *values_to_python(const value_t *value);

/* A copy in `arena` of what a message may hold: plain data, dataclasses, enums and NumPy's scalars. An error calls the
 * object `root`. */
bool values_from_python(arena_t *arena, PyObject *object, const char *root, value_t *out);

/* The same for plain data alone, which lies `depth` deep, counting from 1. For all else it is false, with no exception.
 */
bool values_take(arena_t *arena, PyObject *object, int depth, value_t *out);
