/* Lets an engine, or the environment, use a muster.language.Language: Python's worlds and roles. Their callbacks take
 * the GIL themselves. */
#pragma once

#include "native.h"

#include <muster/engine.h>

/* Fills in `language`, `world` and `text`. `language` must outlive the engine and its forks. */
bool language_fill_options(PyObject *language, muster_engine_options_t *options);

/* Raises what the user's code has raised within the engine, or else the problem. Returns NULL. */
PyObject *language_raise(PyObject *language, const problem_t *problem);

/* Whether it has any world or role in Python, so that an engine is faster if it keeps the GIL. */
bool language_runs_python(PyObject *language);

bool language_add(PyObject *module);
