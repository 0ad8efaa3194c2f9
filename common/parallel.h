/* Splits a loop over threads. They last only as long as the call, so a process that forks has none to lose. */
#pragma once

#include <stddef.h>

enum { PARALLEL_MAX_THREADS = 64 };

/* Does the items from `first` up to `end`. No two calls that run at once have the same `thread`. */
typedef void parallel_job_t(void *context, size_t thread, size_t first, size_t end);

/* On a busy machine, a new thread may wait longer for a processor than the whole loop takes. Once several loops have
 * lost time so, the caller works alone for a while after each further one. It starts out zeroed. */
typedef struct {
    size_t losses;
    double until; /* by clock_now() */
} parallel_backoff_t;

/* Covers the items 0 to `count` - 1 with threads 0 to `threads` - 1. The caller is thread 0, and does the share of
 * any thread that is not started. */
void parallel_for(parallel_backoff_t *backoff, size_t threads, size_t count, parallel_job_t *job, void *context);

/* How many processors this process may use, up to `most`. */
size_t parallel_processors(size_t most);
