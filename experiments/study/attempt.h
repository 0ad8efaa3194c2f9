/* One run of a study, which may take several tries: what to start for each, and whether its result may be stored. */
#pragma once

#include "experiments/study/sources.h"
#include "launch/supervisor/spawn.h"

enum { ATTEMPT_MAX_TRIES = 3 };

typedef struct {
    sources_t *sources;
    const char *const *flags; /* for `muster run`; they end with NULL */
    const char *folder;       /* for the run's own files, which nothing else uses */
    size_t run;
    size_t tries;     /* that have ended */
    buffer_t written; /* the output of all tries */
    size_t earlier;   /* how much of that is from earlier tries */
    run_files_t used;
    arena_t arena;
} attempt_t;

/* Moves on to another run. */
void attempt_reset(attempt_t *self, size_t run);

/* Checks that nothing has changed since the study began, and gives what to start. What that writes belongs at the end
 * of `written`. Returns an exit status. */
int attempt_begin(attempt_t *self, problem_t *problem, spawn_t *out);

/* Evaluates the try, and deletes its files. Returns EXIT_DONE with a result to store, which may be a failure; GOING_ON
 * if the run needs another try, with the cause in the result's error; or the status with which the study must end. */
int attempt_end(attempt_t *self, int wait_status, problem_t *problem, written_result_t *out);

void attempt_release(attempt_t *self);

/* Removes a folder with all that it holds. */
void attempt_clear(const char *folder);
