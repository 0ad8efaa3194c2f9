#pragma once

#include "launch/cli/command.h"

/* Does `muster run`, or, with the path of a trace, `muster replay`. Returns an exit status. */
int run_deployment(call_t *call, const char *trace);

#define FLAG_DEADLINE \
    { \
        "deadline", "SECONDS", "Replace an agent that takes longer over a turn (default: wait for it)" \
    }
#define FLAG_TURN_TIMEOUT \
    { \
        "turn-timeout", "SECONDS", "Without a deadline, fail when a turn takes this long (default 600)" \
    }
