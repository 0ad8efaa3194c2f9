#pragma once

#include "launch/cli/command.h"

/* Does `muster run`, or, with the path of a trace, `muster replay`. Returns an exit status. */
int run_deployment(call_t *call, const char *trace);
