/* The fast half of muster.state, whose format is in docs/model-state.md. */
#pragma once

#include "native.h"

/* write_state and sort_key. */
bool state_writer_add(PyObject *module);

/* The functions that save and load spaces and layers. */
bool state_spaces_add(PyObject *module);
