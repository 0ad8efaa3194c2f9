/* muster.Random, over <muster/random.h>. */
#pragma once

#include "native.h"

/* One that draws from `stream` until it is ended. */
PyObject *random_object_over(random_t *stream);
void random_object_end(PyObject *self);

bool random_add(PyObject *module);
