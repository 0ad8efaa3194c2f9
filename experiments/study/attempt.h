/* A study's runs in a pool: what to start for each try, and whether its result may be stored. */
#pragma once

#include "experiments/study/sources.h"

typedef struct {
    sources_t *sources;
    runs_t runs;
    size_t jobs;
    const char *tag; /* no other pool at work on this machine has the same */

    /* Takes each run's result, a failure too, and all that the run wrote. Returning false ends the work. */
    bool (*keep)(void *context, size_t run, const written_result_t *result, bytes_t log, problem_t *problem);
    void *context;
} attempts_t;

/* Returns an exit status, as pool_run() does. */
int attempts_run(call_t *call, attempts_t *attempts);
