/* muster._native.Engine, which is <muster/engine.h> for muster.Simulation. */
#pragma once

#include "native.h"

#include <muster/engine.h>

/* An engine's `log`, whose context is a Python function. It may be called on any thread. */
void engine_write_log(void *log, const char *agent, const char *text);

bool engine_add(PyObject *module);
