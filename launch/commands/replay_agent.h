#pragma once

#include "launch/cli/command.h"

/* `muster replay TRACE --agent NAME`. Returns an exit status. */
int replay_agent(call_t *call);
