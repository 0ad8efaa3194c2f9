#include "experiments/slurm/slurm.h"

#include "common/file.h"
#include "experiments/batch/run_flags.h"
#include "experiments/slurm/options.h"
#include "experiments/slurm/shares.h"
#include "experiments/slurm/waiting.h"
#include "launch/cli/interrupt.h"
#include "launch/cli/present.h"
#include "launch/cli/programs.h"
#include "launch/cli/shell.h"

#include <ctype.h>
#include <muster/clock.h>
#include <string.h>
#include <unistd.h>

#define SCRIPT "job.sh"
#define CLUSTERS "clusters" /* where the job may be; empty for the local one */

enum { MAX_CLUSTERS_BYTES = 4096 };

static const char *own_path(arena_t *arena, const slurm_job_t *job, const char *name)
{
    return arena_format(arena, "%s/" SLURM_FOLDER "/%s", job->folder, name);
}

static bool write_own(call_t *call, const slurm_job_t *job, const char *name, bytes_t content)
{
    return file_replace(own_path(call->arena, job, name), content, FILE_DURABLE, call->problem);
}

int slurm_require(call_t *call, const char *kind)
{
    for (const char *const *name = (const char *[]){"sbatch", "squeue", "scancel", NULL}; *name; name++) {
        if (!programs_locate(call->arena, *name, ".", call->problem)) {
            problem_write_prefix(call->problem, "--slurm needs Slurm's commands; without it the %s runs here: ", kind);
            return EXIT_BAD_INPUT;
        }
    }
    return sbatch_options_read(call, &(sbatch_options_t){0}) ? EXIT_DONE : EXIT_BAD_INPUT;
}

bool slurm_only_tests(const call_t *call)
{
    sbatch_options_t options;
    return sbatch_options_read(call, &options) && options.only_tests;
}

static bool write_clusters(waiting_t *self, const char *clusters)
{
    self->client.clusters = clusters;
    return write_own(self->call, self->job, CLUSTERS, bytes_of_string(clusters ? clusters : ""));
}

static const char *read_clusters(arena_t *arena, const slurm_job_t *job)
{
    bytes_t saved = file_load(arena, own_path(arena, job, CLUSTERS), MAX_CLUSTERS_BYTES, &(problem_t){{0}});
    return saved.size > 0 ? saved.data : NULL;
}

static int refuse_beside_job(waiting_t *self)
{
    call_t *call = self->call;
    const slurm_client_t *client = &self->client;
    slurm_answer_t answer = slurm_find_job(client, call->arena);
    if (!answer.succeeded || !answer.printed[0]) {
        return answer.succeeded ? waiting_await_results(self) : EXIT_DONE;
    }
    return call_fail(call, EXIT_FAILED,
                     "a Slurm job is at work in %s; wait for it with --slurm, or end it with `scancel --name %s%s%s`",
                     self->job->shown, client->name, client->clusters ? " --clusters " : "",
                     client->clusters ? client->clusters : "");
}

int slurm_await_earlier(call_t *call, const slurm_job_t *job)
{
    slurm_refresh(job->folder);
    if (access(own_path(call->arena, job, SCRIPT), F_OK) != 0 ||
        !programs_locate(call->arena, "squeue", job->origin, &(problem_t){{0}})) {
        return EXIT_DONE;
    }
    waiting_t self = {call, job, {job->name, read_clusters(call->arena, job), job->origin, -1}};
    if (!call_has(call, "slurm") || slurm_only_tests(call)) {
        return refuse_beside_job(&self);
    }
    self.client.interrupt = interrupt_watch();
    const char *id = NULL;
    int status = waiting_find_job(&self, call->arena, &id);
    if (status != EXIT_DONE || !id[0]) {
        return status == EXIT_DONE ? waiting_await_results(&self) : status;
    }
    present_note("waiting for the job that was submitted earlier");
    return waiting_await_end(&self, &(size_t){0});
}

/* The script holds no text from the user's file. */
static bool write_script(call_t *call, const slurm_job_t *job, const char *const *program, bytes_t saved)
{
    arena_t *arena = call->arena;
    const char *copy = arena_format(arena, "%s.yaml", job->kind);
    buffer_t script = {0};
    buffer_add(&script, "#!/bin/sh\ncd");
    shell_add_words(&script, (const char *[]){path_absolute(arena, "."), NULL});
    buffer_add(&script, " && exec");
    shell_add_words(&script, program);
    shell_add_words(&script, (const char *[]){SLURM_TASK_WORD, own_path(arena, job, copy), "--out", job->folder, NULL});
    if (call_has(call, "jobs")) {
        shell_add_words(&script, (const char *[]){"--jobs", call_text(call, "jobs"), NULL});
    }
    shell_add_words(&script, run_flags_given(call));
    buffer_add(&script, "\n");
    bool written = write_own(call, job, copy, saved) && write_own(call, job, SCRIPT, buffer_bytes(&script));
    buffer_release(&script);
    return written;
}

/* sbatch takes a "%" for a pattern, and with a backslash anywhere it expands none. */
static const char *log_pattern(arena_t *arena, const slurm_job_t *job)
{
    const char *pattern = "";
    for (const char *c = job->folder; *c; c++) {
        pattern = arena_format(arena, *c == '%' ? "%s%%%c" : "%s%c", pattern, *c);
    }
    return strchr(pattern, '\\') ? "/dev/null" : arena_format(arena, "%s/" SLURM_FOLDER "/%%A_%%a.log", pattern);
}

/* The user's options come after those that they may replace, and before those that they may not. */
static const char **sbatch_words(const call_t *call, const slurm_job_t *job, size_t array_size, size_t at_once)
{
    enum { OWN_WORDS = 8 };
    arena_t *arena = call->arena;
    size_t given = call->rest_count;
    const char **words = ARENA_NEW(arena, const char *, given + OWN_WORDS);
    const char **next = words;
    *next++ = "sbatch";
    *next++ = arena_format(arena, "--output=%s", log_pattern(arena, job));
    memcpy(next, call->rest, given * sizeof *next);
    next += given;
    *next++ = "--parsable";
    *next++ = arena_format(arena, "--job-name=%s", job->name);
    if (array_size > 0) {
        *next++ = arena_format(arena, "--array=0-%zu%s", array_size - 1,
                               at_once ? arena_format(arena, "%%%zu", at_once) : "");
    }
    *next = own_path(arena, job, SCRIPT);
    return words;
}

/* sbatch prints ID or ID;CLUSTER, to which a site's wrapper may add lines of its own. NULL if it printed neither. */
static char *find_receipt(arena_t *arena, const char *printed)
{
    for (char *rest = arena_string(arena, printed); rest;) {
        char *line = strsep(&rest, "\n");
        if (isdigit((unsigned char)line[0]) && strspn(line, "0123456789") == strcspn(line, ";")) {
            return line;
        }
    }
    return NULL;
}

static int ask_largest_array(waiting_t *self, size_t *out)
{
    int status = EXIT_DONE;
    double end = clock_now() + WAITING_PATIENCE_S;
    while (status == EXIT_DONE && !slurm_largest_array(&self->client, self->call->arena, out) && clock_now() < end) {
        waiting_pause(self);
        status = waiting_find_job(self, self->call->arena, &(const char *){NULL});
    }
    return status;
}

/* An sbatch that got no answer may yet have submitted the job, so the queue is searched before each new try. */
static int submit(waiting_t *self, const char *const *words, const char **id)
{
    call_t *call = self->call;
    for (double end = clock_now() + WAITING_PATIENCE_S;;) {
        slurm_answer_t answer = slurm_ask(&self->client, call->arena, words, true);
        char *cluster = find_receipt(call->arena, answer.printed);
        *id = strsep(&cluster, ";");
        if (interrupt_has_come(self->client.interrupt)) {
            return waiting_cancel(self);
        }
        if (*id) {
            return !cluster || write_clusters(self, cluster) ? EXIT_DONE : EXIT_FAILED;
        }
        if (!slurm_may_pass(answer) || clock_now() > end) {
            return call_fail(call, EXIT_FAILED, "sbatch did not take the job");
        }
        waiting_pause(self);
        int status = waiting_find_job(self, call->arena, id);
        if (status != EXIT_DONE || (*id)[0]) {
            return status;
        }
    }
}

static int test_submission(waiting_t *self, const char *const *words, size_t runs, size_t tasks)
{
    bool is_taken = slurm_ask(&self->client, self->call->arena, words, true).succeeded;
    shares_remove(self->call->arena, self->job);
    if (is_taken) {
        present_note("sbatch would take %zu runs in %zu tasks; with --test-only, nothing was submitted", runs, tasks);
    }
    return is_taken ? EXIT_DONE : call_fail(self->call, EXIT_FAILED, "sbatch would not take the job");
}

static int see_through(waiting_t *self, const char *id, bool has_own_logs)
{
    call_t *call = self->call;
    size_t missing = 0;
    int status = waiting_await_end(self, &missing);
    if (status != EXIT_DONE || missing == 0) {
        return status;
    }
    return call_fail(call, EXIT_FAILED,
                     "job %s was cancelled, or failed, with %zu runs to go; see %s. The same command submits the rest",
                     id, missing,
                     has_own_logs ? arena_format(call->arena, "%s/" SLURM_FOLDER "/%s_*.log", self->job->shown, id)
                                  : "its --output");
}

int slurm_run(call_t *call, const slurm_job_t *job, const char *const *program, bytes_t saved, runs_t runs)
{
    sbatch_options_t options;
    if (!sbatch_options_read(call, &options)) {
        return EXIT_BAD_INPUT;
    }
    waiting_t self = {call, job, {job->name, options.clusters, job->origin, interrupt_watch()}};
    size_t largest = 0;
    int status = ask_largest_array(&self, &largest);
    if (status != EXIT_DONE) {
        return status;
    }
    size_t tasks = runs.count < largest ? runs.count : largest > 0 ? largest : 1;
    tasks = options.most_tasks > 0 && options.most_tasks < tasks ? options.most_tasks : tasks;
    folder_make(path_join(call->arena, job->folder, SLURM_FOLDER), 0777);
    if (!write_clusters(&self, options.clusters) || !shares_write(call, job, runs, tasks) ||
        !write_script(call, job, program, saved)) {
        return EXIT_FAILED;
    }
    const char **words = sbatch_words(call, job, largest > 0 ? tasks : 0, options.at_once);
    if (options.only_tests) {
        return test_submission(&self, words, runs.count, tasks);
    }
    const char *id = NULL;
    status = submit(&self, words, &id);
    if (status != EXIT_DONE) {
        return status;
    }
    present_note("submitted job %s%s%s: %zu runs in %zu tasks", id, self.client.clusters ? " on " : "",
                 self.client.clusters ? self.client.clusters : "", runs.count, tasks);
    return see_through(&self, id, !options.has_output);
}
