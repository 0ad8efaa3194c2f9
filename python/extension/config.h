/* Gives each turn a muster.Config of its own. Making one costs more than the rest of a turn, so the last one serves
 * again if nobody has kept it, with those of its settings that nobody has kept or changed. */
#pragma once

#include "runtime.h"

PyObject *config_for(const agent_t *agent);
