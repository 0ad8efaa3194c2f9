/* Does numbered runs as a Slurm job array, whatever they compute. The nodes must see this build and the folder of
 * results at the same paths. */
#pragma once

#include "experiments/batch/pool.h"
#include "experiments/batch/request.h"

/* In the folder of results, for the job's own files. */
#define SLURM_FOLDER "slurm"

/* Follows the program's words when it is a task of the array. */
#define SLURM_TASK_WORD "--slurm-task"

typedef struct {
    const char *kind;   /* "study" or "tournament" */
    const char *name;   /* derived from the folder, so that the job can be found after a crash at any moment */
    const char *folder; /* of results; absolute. They lie in it, or in its immediate subfolders. */
    const char *shown;  /* that folder as the user gave it */
    const char *origin; /* where the user gave the command, from which the paths in sbatch's options start */
    size_t total;       /* the runs are numbered from 0 to just below this */
    bool (*has_result)(const void *context, size_t run); /* a failed run's counts too */
    const void *context;
} slurm_job_t;

static inline slurm_job_t slurm_job_for(const request_t *request, arena_t *arena, size_t total,
                                        bool (*has_result)(const void *context, size_t run), const void *context)
{
    const out_folder_t *out = &request->out;
    return (slurm_job_t){
        out->kind, out_folder_tag(out, arena), out->path, out->shown, request->origin, total, has_result, context};
}

/* Checks that Slurm's commands are there, and the call's words after `--`. Returns an exit status. */
int slurm_require(call_t *call, const char *kind);

/* Whether those words have --test-only. slurm_run() then submits nothing, so there is nothing to conclude. */
bool slurm_only_tests(const call_t *call);

/* The job of an earlier command may have outlived it. This waits for that job if the call has --slurm, and else
 * refuses. Returns an exit status. */
int slurm_await_earlier(call_t *call, const slurm_job_t *job);

/* Submits the runs, with the call's words after `--`, and waits until all have a result. Ctrl-C cancels the job.
 * Each task runs, in the present working directory, `PROGRAM... --slurm-task FILE --out FOLDER` with the call's --jobs
 * and run flags. FILE is a copy of `saved`. Returns an exit status. */
int slurm_run(call_t *call, const slurm_job_t *job, const char *const *program, bytes_t saved, runs_t runs);

/* Makes this machine see what other nodes have lately written in `folder` and its immediate subfolders. A task calls
 * it before it reads anything there. */
void slurm_refresh(const char *folder);

/* Does these runs on this machine. `tag` is as for a pool. Returns an exit status. */
typedef int slurm_work_t(call_t *call, void *context, runs_t runs, size_t jobs, const char *tag);

/* In a task: does those of its share of the runs that have no result yet, and records that it has finished. Without
 * --jobs it uses the cores that Slurm gave it. Returns an exit status. */
int slurm_task_run(call_t *call, const slurm_job_t *job, size_t jobs, slurm_work_t *work, void *context);

/* The main() of a program that is started both for the user's command and as a task. A task holds no lock, since the
 * command that submitted it does, and its script has chosen the working directory. `run` returns an exit status. */
int slurm_main(const command_t *command, int argc, char **argv, int (*run)(call_t *call, bool is_task));
