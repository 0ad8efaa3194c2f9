/* The learning interface of a world that is written in Python. It calls the run's muster.model.learning.Learning. */
#pragma once

#include "native.h"

#include <muster/learning.h>

/* `methods` is the set of those that the model has. */
world_learning_t world_learning_for(PyObject *methods);
