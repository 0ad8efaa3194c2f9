/* muster._native.Batch: <muster/batch.h>, with its arrays as buffers. */
#pragma once

#include "native.h"

bool batch_add(PyObject *module);
