/* The functions of <muster/maths.h>, for muster.maths. */
#pragma once

#include "native.h"

bool maths_add(PyObject *module);
