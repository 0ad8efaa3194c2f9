/* Carries an exception of the user's code across Muster's C, which knows only problems. */
#pragma once

#include "native.h"

/* Takes the exception that is set, and passes it to `owner.fail(exception, agent, tick)`. What that returns becomes the
 * problem. `agent` may be NULL. Returns false. */
bool failure_report(PyObject *owner, PyObject *agent, int64_t tick, problem_t *problem);
