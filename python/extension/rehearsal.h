/* For muster.testing: one agent, whose turns a test gives it as plain data. */
#pragma once

#include "native.h"

bool rehearsal_add(PyObject *module);
