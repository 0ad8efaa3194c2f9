/* Splits a loop over threads. They last only as long as the call, so a process that forks has none to lose. */
#pragma once

#include <stddef.h>

enum { PARALLEL_MAX_THREADS = 64 };

/* Does the items from `first` up to `end`. No two calls that run at once have the same `thread`. */
typedef void parallel_job_t(void *context, size_t thread, size_t first, size_t end);

/* Covers the items 0 to `count` - 1 with threads 0 to `threads` - 1. The caller is thread 0, and does the share of
 * any thread that the system cannot start. */
void parallel_for(size_t threads, size_t count, parallel_job_t *job, void *context);

/* How many processors this process may use, up to PARALLEL_MAX_THREADS. */
size_t parallel_processors(void);
