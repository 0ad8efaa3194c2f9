/* `muster inspect` on a trace. */
#pragma once

#include "broker/trace/reader.h"

/* The agent's name, role, team, state and memory as `tick` begins, after any commands that came before it. It
 * fails for an agent that is not alive then. */
bool trace_inspect(trace_t *trace, arena_t *arena, const char *name, int64_t tick, value_t *out, problem_t *problem);
