/* Hands the tables of <muster/table.h> to muster.frames, and reads them from traces. */
#pragma once

#include "native.h"

#include <muster/table.h>

/* The `Table` of muster/frames.py. */
PyObject *tables_to_python(muster_table_t *table);

/* The strings of a tuple, which they are borrowed from, and then NULL. */
const char **tables_list_texts(arena_t *arena, PyObject *tuple);

bool tables_add(PyObject *module);
