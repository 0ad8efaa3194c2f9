/* muster._native.Engine, which is <muster/engine.h> for muster.Simulation. */
#pragma once

#include "native.h"

#include <muster/engine.h>

/* What muster_engine_world() gives. A Simulation's Engine is its `_engine`. NULL if it is closed or in use. */
void *engine_world(PyObject *engine);

bool engine_add(PyObject *module);
