/* Waits for a Slurm job, through times when the controller is away. Ctrl-C cancels the job. */
#pragma once

#include "experiments/slurm/client.h"
#include "experiments/slurm/slurm.h"

/* How long the controller may be away, or too full for a job. */
enum { WAITING_PATIENCE_S = 15 * 60 };

typedef struct {
    call_t *call;
    const slurm_job_t *job;
    slurm_client_t client;
    int pause_ms; /* the last one; they grow, to spare the shared controller */
} waiting_t;

/* False when Ctrl-C has come. */
bool waiting_pause(waiting_t *self);

/* These return an exit status. */

/* Gives the job's id, which is empty if it is not in the queue. */
int waiting_find_job(waiting_t *self, arena_t *arena, const char **id);

/* Waits until the job has left the queue, and the results of its finished tasks can be seen. Gives the number of its
 * runs that have none. */
int waiting_await_end(waiting_t *self, size_t *missing);

/* Waits for those results alone, of a job that has ended. */
int waiting_await_results(waiting_t *self);

/* For when Ctrl-C has come. A second one gives up on that. */
int waiting_cancel(waiting_t *self);
