/* Does a study's runs as a Slurm job array. Its nodes must see this build and the study's files at the same paths. */
#pragma once

#include "experiments/study/store.h"

/* The first word of the study program when it is a task of the array. */
#define SLURM_TASK_WORD "--slurm-task"

/* These return an exit status. */

int slurm_require(call_t *call);

/* The job of an earlier command may have outlived it. This waits for that job if `waits`, and else refuses. */
int slurm_await_earlier(call_t *call, const store_t *store, bool waits);

/* Submits the runs, with the call's words after `--`, and waits for the job's end. Ctrl-C cancels it. `saved` is the
 * study file, of which the tasks get a copy. */
int slurm_run(call_t *call, const store_t *store, bytes_t saved, runs_t runs);

/* In a task: its share of the submitted runs, less those that have a result by now. */
bool slurm_share(call_t *call, const store_t *store, runs_t *out);

/* In a task: the cores that Slurm gave it. */
size_t slurm_cores(void);
