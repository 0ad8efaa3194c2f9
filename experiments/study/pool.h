/* Does runs on this machine, several at once, each as a `muster run` that dies when this process does. */
#pragma once

#include "experiments/study/sources.h"

enum { POOL_MAX_JOBS = 512 };

typedef struct {
    sources_t *sources;
    runs_t runs;
    size_t jobs;
    const char *tag; /* no other pool at work on this machine has the same */

    /* Takes each run's result, a failure too, and all that the run wrote. Returning false ends the work. */
    bool (*keep)(void *context, size_t run, const written_result_t *result, bytes_t log, problem_t *problem);
    void *context;
} batch_t;

/* The runs get the call's time limits. Returns an exit status: a failure for Ctrl-C, but not for a failed run. */
int pool_run(call_t *call, const batch_t *batch);

/* The cores that this process may use. */
size_t pool_cores(void);
