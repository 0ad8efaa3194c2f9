#include "experiments/slurm/shares.h"

#include "common/file.h"
#include "common/token.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <muster/text.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SHARES SLURM_FOLDER "/shares"
#define FINISHED "finished\n" /* follows the line of run numbers */

enum { MAX_SHARE_BYTES = 1 << 24 };

static const char *share_path(arena_t *arena, const slurm_job_t *job, size_t task)
{
    return arena_format(arena, "%s/" SHARES "/%zu", job->folder, task);
}

void shares_remove(arena_t *arena, const slurm_job_t *job)
{
    pool_clear_folder(path_join(arena, job->folder, SHARES));
}

bool shares_write(call_t *call, const slurm_job_t *job, runs_t runs, size_t tasks)
{
    shares_remove(call->arena, job);
    folder_make(path_join(call->arena, job->folder, SHARES), 0777);
    bool written = true;
    for (size_t task = 0; written && task < tasks; task++) {
        buffer_t share = {0};
        for (size_t i = task; i < runs.count; i += tasks) {
            buffer_format(&share, "%zu%s", runs.items[i] + 1, i + tasks < runs.count ? " " : "\n");
        }
        written = file_replace(share_path(call->arena, job, task), buffer_bytes(&share), FILE_SCRATCH, call->problem);
        buffer_release(&share);
    }
    return written;
}

/* Appends the task's runs to `out`, which has room for all of the job's. */
static bool read_share(arena_t *arena, const slurm_job_t *job, size_t task, bool only_finished, runs_t *out,
                       problem_t *problem)
{
    const char *path = share_path(arena, job, task);
    char *rest = (char *)file_load(arena, path, MAX_SHARE_BYTES, problem).data;
    bool read = rest != NULL;
    char *line = strsep(&rest, "\n");
    while (read && line && (!only_finished || (rest && strstr(rest, FINISHED)))) {
        int64_t number = 0;
        if (!text_to_int(strsep(&line, " "), &number) || number < 1 || number > (int64_t)job->total ||
            out->count == job->total) {
            return problem_set(problem, "%s lists no runs for this task", path);
        }
        out->items[out->count++] = (size_t)number - 1;
    }
    return read;
}

runs_t shares_list(arena_t *arena, const slurm_job_t *job, bool only_finished)
{
    runs_t runs = {ARENA_NEW(arena, size_t, job->total)};
    for (size_t task = 0; read_share(arena, job, task, only_finished, &runs, &(problem_t){{0}}); task++) {
    }
    return runs;
}

/* Opening a folder makes NFS check it with the server, and forget what it knew of its names if it has changed. */
void slurm_refresh(const char *folder)
{
    DIR *listing = opendir(folder);
    for (const struct dirent *entry = NULL; listing && (entry = readdir(listing));) {
        int inner = entry->d_name[0] == '.' ? -1 : openat(dirfd(listing), entry->d_name, O_DIRECTORY | O_CLOEXEC);
        if (inner >= 0) {
            close(inner);
        }
    }
    if (listing) {
        closedir(listing);
    }
}

void shares_drop_done(const slurm_job_t *job, runs_t *runs)
{
    slurm_refresh(job->folder);
    size_t kept = 0;
    for (size_t i = 0; i < runs->count; i++) {
        if (!job->has_result(job->context, runs->items[i])) {
            runs->items[kept++] = runs->items[i];
        }
    }
    runs->count = kept;
}

static int64_t variable_within(const char *name, int64_t least, int64_t most)
{
    const char *text = getenv(name);
    int64_t number = 0;
    return !text || !text_to_int(text, &number) || number < least ? least : number > most ? most : number;
}

static size_t own_task(void)
{
    return (size_t)variable_within("SLURM_ARRAY_TASK_ID", 0, INT32_MAX);
}

static bool read_own_share(call_t *call, const slurm_job_t *job, runs_t *out)
{
    *out = (runs_t){ARENA_NEW(call->arena, size_t, job->total)};
    bool read = read_share(call->arena, job, own_task(), false, out, call->problem);
    shares_drop_done(job, out);
    return read;
}

static int finish_own_share(call_t *call, const slurm_job_t *job)
{
    runs_t left = {0};
    if (!read_own_share(call, job, &left)) {
        return EXIT_FAILED;
    }
    if (left.count > 0) {
        return call_fail(call, EXIT_FAILED, "this task has left %zu runs undone", left.count);
    }
    const char *path = share_path(call->arena, job, own_task());
    int descriptor = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    bool written = descriptor >= 0 && file_write_all(descriptor, bytes_of_string(FINISHED));
    written = descriptor >= 0 && close(descriptor) == 0 && written;
    return written ? EXIT_DONE : call_fail(call, EXIT_FAILED, "cannot write %s: %s", path, strerror(errno));
}

int slurm_task_run(call_t *call, const slurm_job_t *job, size_t jobs, slurm_work_t *work, void *context)
{
    runs_t runs = {0};
    if (!read_own_share(call, job, &runs)) {
        return EXIT_BAD_INPUT;
    }
    jobs = call_has(call, "jobs") ? jobs : (size_t)variable_within("SLURM_CPUS_PER_TASK", 1, POOL_MAX_JOBS);
    int status = work(call, context, runs, jobs, arena_format(call->arena, "%s.%s", job->name, token_new().text));
    return status == EXIT_DONE ? finish_own_share(call, job) : status;
}
