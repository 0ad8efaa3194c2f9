/* `muster run --from TRACE`: replays the trace up to the fork's tick, in a deployment of its own, and prepares the run
 * that goes on from there. */
#pragma once

#include "launch/supervisor/supervisor.h"

/* Checks the flags that only a fork takes, in any call of `run`. */
bool fork_check_flags(call_t *call);

/* Sets `prepared`. Returns an exit status. */
int fork_prepare(call_t *call, supervision_t *out);
