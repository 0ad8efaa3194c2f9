/* muster._native.Batch: <muster/batch.h>, with its arrays as buffers. */
#pragma once

#include "native.h"

bool learning_batch_add(PyObject *module);
