/* Keeps a run from recording over a file that it must not replace. */
#pragma once

#include <muster/problem.h>
#include <stdint.h>

/* Makes sure that a run which begins at `first_tick` can record to `path`: it is new, empty or a trace without earlier
 * ticks, and no other run is writing it. The file is not changed yet. Returns a descriptor that locks it until it is
 * closed, or -1. */
int reserve_trace(const char *path, int64_t first_tick, problem_t *problem);

/* Removes the file if the run never came to write it. False if it is no longer there. */
bool release_trace(int descriptor, const char *path, problem_t *problem);
