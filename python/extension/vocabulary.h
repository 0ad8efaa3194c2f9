/* muster._native.Vocabulary: a model's concepts, laid out as C structs. */
#pragma once

#include "native.h"

typedef struct {
    PyObject ob_base;
    const vocabulary_t *vocabulary;
    arena_t arena;
} vocabulary_object_t;

extern PyTypeObject *vocabulary_type;

bool vocabulary_add(PyObject *module);
