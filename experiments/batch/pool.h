/* Does runs on this machine, several at once, each as a `muster run` that dies when this process does. */
#pragma once

#include "experiments/batch/runs.h"
#include "launch/cli/command.h"
#include "launch/supervisor/spawn.h"

enum { POOL_MAX_JOBS = 512, POOL_MAX_TRIES = 3 };

/* One run, which may take several tries. */
typedef struct {
    size_t run;
    size_t tries;             /* that have ended */
    const char *const *flags; /* for `muster run`; they end with NULL */
    const char *variable;     /* NAME=VALUE, for its environment */
    const char *folder;       /* for a try's own files, which go when it has ended */
    const char *logs;         /* where in that its agents' logs will be */
    buffer_t written;         /* the output of all tries */
    size_t earlier;           /* how much of that is from earlier tries */
    const char *error;        /* why the last try is no data; NULL if it is */
    void *own;                /* the batch's `own_size` bytes, zeroed for each run */
    arena_t arena;            /* reset before each try */
} attempt_t;

/* All that the last try wrote. */
static inline const char *attempt_output(attempt_t *self)
{
    return buffer_text(&self->written) + self->earlier;
}

typedef struct {
    const char *kind; /* "study" or "tournament" */
    runs_t runs;
    size_t total; /* with those that earlier commands did */
    size_t jobs;
    const char *tag; /* no other pool at work on this machine has the same */
    void *context;
    size_t own_size;

    /* Gives what to start for a try. Returns an exit status. */
    int (*begin)(void *context, attempt_t *attempt, problem_t *problem, spawn_t *out);

    /* Evaluates a try, and sets its `error`. Returns EXIT_DONE with a result to keep, which may be a failure; GOING_ON
     * if the run needs another try; or the status with which all work must end. */
    int (*end)(void *context, attempt_t *attempt, int wait_status, problem_t *problem);

    /* Takes that result, unless Ctrl-C cut the run short. Returning false ends the work. */
    bool (*keep)(void *context, attempt_t *attempt, problem_t *problem);

    /* As in "run 3 (speed=2)". */
    const char *(*describe)(void *context, arena_t *arena, size_t run);
} batch_t;

/* The runs get the call's time limits. Returns an exit status: a failure for Ctrl-C, but not for a failed run. */
int pool_run(call_t *call, const batch_t *batch);

/* Removes a folder with all that it holds. */
void pool_clear_folder(const char *folder);
