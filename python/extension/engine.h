/* muster._native.Engine, which is <muster/engine.h> for muster.Simulation. */
#pragma once

#include "native.h"

#include <muster/engine.h>

bool engine_add(PyObject *module);
