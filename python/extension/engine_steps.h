/* The methods of muster._native.Engine that move the run on. They hold Ctrl-C back. */
#pragma once

#include "engine_calls.h"

PyObject *engine_step(engine_t *self, PyObject *const *arguments, Py_ssize_t count);
PyObject *engine_apply(engine_t *self, PyObject *event);
PyObject *engine_keep_series(engine_t *self, PyObject *unused);
