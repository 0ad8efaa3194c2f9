/* Trace files, as the commands open them. */
#pragma once

#include "broker/sniffer/filter.h"
#include "broker/trace/reader.h"
#include "launch/cli/command.h"

/* Tells the user if it was cut short. NULL, with the call's problem, on failure. */
trace_t *open_trace(call_t *call, const char *path);

bool is_trace(const char *path);

/* Makes sure that a run which begins at `first_tick` can record to `path`: it is new, empty or a trace without earlier
 * ticks, and no other run is writing it. The file is not changed yet. Returns a descriptor that locks it for the life
 * of the process, or -1. */
int reserve_trace(const char *path, int64_t first_tick, problem_t *problem);

/* Removes the file if the run never came to write it. False if it is no longer there. */
bool release_trace(int descriptor, const char *path, problem_t *problem);
