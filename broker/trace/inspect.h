/* What an agent had in mind at some tick of a trace. */
#pragma once

#include "broker/trace/reader.h"

/* Its name, role, team, state and memory as `tick` begins, after any commands that came before it, in the form of
 * `muster inspect`. */
bool trace_inspect(trace_t *trace, arena_t *arena, const char *name, int64_t tick, value_t *out, problem_t *problem);
