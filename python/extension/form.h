/* A form is a type annotation, compiled by muster/forms.py, by which usual objects become values and back without
 * running any Python. Whatever it does not expect goes to the converters there, which also word every error. */
#pragma once

#include "native.h"

typedef struct {
    PyObject ob_base;
    PyObject *parts; /* owns all that the rest points at */
    const struct form_node *root;
    PyObject *slow_read, *slow_write;
    arena_t arena;
} form_t;

extern PyTypeObject *form_type;

PyObject *form_read(const form_t *self, const value_t *value);
bool form_write(const form_t *self, arena_t *arena, PyObject *object, value_t *out);

/* A content of nothing but numbers and words goes straight to its struct, and back. These give NULL for any other, and
 * for any that breaks a rule of its type, with no exception: the two functions above then take it. */
PyObject *form_read_struct(const form_t *self, content_t content);
const void *form_write_struct(const form_t *self, arena_t *arena, PyObject *object, const type_t *type);

/* For the form of a dataclass: an instance with these values, in the order of its fields. It takes the references, of
 * which any may be NULL after an exception, and `spare`, which is NULL or an instance that nobody else holds. */
PyObject *form_build(const form_t *self, PyObject *spare, PyObject **values);

bool form_add(PyObject *module);
