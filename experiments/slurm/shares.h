/* Which runs each task of the array does, and whether it has done them: a file for each task. The file is there before
 * the job is, and NFS reads such a file afresh at each opening, while it may hide a new one for a minute. */
#pragma once

#include "experiments/slurm/slurm.h"

/* Replaces the shares of an earlier job. */
bool shares_write(call_t *call, const slurm_job_t *job, runs_t runs, size_t tasks);

/* The runs of all tasks, or of those that have finished. */
runs_t shares_list(arena_t *arena, const slurm_job_t *job, bool only_finished);

void shares_remove(arena_t *arena, const slurm_job_t *job);

/* Leaves the runs that have no result. */
void shares_drop_done(const slurm_job_t *job, runs_t *runs);
