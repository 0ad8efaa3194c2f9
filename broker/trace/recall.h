/* What an agent had in mind at some tick of a trace. */
#pragma once

#include "broker/trace/reader.h"

/* The agent's index in the opening. */
bool recall_agent(const trace_t *trace, const char *name, size_t *out, problem_t *problem);

bool recall_check_tick(const trace_t *trace, int64_t tick, problem_t *problem);

/* Its name, role, team, state and memory as `tick` begins, after any commands that came before it, in the form of
 * `muster inspect`. */
bool recall_inspect(trace_t *trace, arena_t *arena, const char *name, int64_t tick, value_t *out, problem_t *problem);
