#include "experiments/study/slurm.h"

#include "common/file.h"
#include "experiments/study/pool.h"
#include "experiments/study/progress_bar.h"
#include "experiments/study/usage.h"
#include "launch/cli/interrupt.h"
#include "launch/cli/present.h"
#include "launch/cli/programs.h"
#include "launch/cli/shell.h"

#include <muster/text.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define FOLDER "slurm"
#define STUDY_COPY FOLDER "/study.yaml"
#define SCRIPT FOLDER "/job.sh"
#define SHARES FOLDER "/shares" /* a line of run numbers for each task */

/* A cluster may allow larger arrays, but each task also counts against its limit on jobs. */
enum { MAX_TASKS = 1000 };
enum { FIRST_PAUSE_MS = 200, LONGEST_PAUSE_MS = 10000, MAX_UNANSWERED = 10, MAX_SHARES_BYTES = 1 << 20 };

/* What a command of Slurm's prints, or NULL if it fails, which it explains itself. */
static const char *ask(call_t *call, const char *const *words)
{
    buffer_t printed = {0};
    int status = programs_capture(call, (char **)words, &printed);
    const char *text = status == EXIT_DONE ? arena_string(call->arena, buffer_text(&printed)) : NULL;
    buffer_release(&printed);
    return text;
}

/* The job's name is derived from the folder, so the job can be found again after a crash at any moment. */
static const char *ask_of_job(call_t *call, const store_t *store, const char *program, const char *option)
{
    return ask(call, (const char *[]){program, "--name", store_tag(store, call->arena), "--user",
                                      arena_format(call->arena, "%u", getuid()), option, NULL});
}

static bool is_installed(call_t *call, const char *program, problem_t *problem)
{
    return programs_locate(call->arena, program, ".", problem) != NULL;
}

int slurm_require(call_t *call)
{
    if (is_installed(call, "sbatch", call->problem) && is_installed(call, "squeue", call->problem) &&
        is_installed(call, "scancel", call->problem)) {
        return EXIT_DONE;
    }
    problem_write_prefix(call->problem, "--slurm needs Slurm's commands; without it the study runs here: ");
    return EXIT_BAD_INPUT;
}

static void drop_finished(const store_t *store, runs_t *runs)
{
    size_t kept = 0;
    for (size_t i = 0; i < runs->count; i++) {
        if (!store_has_file(store, runs->items[i])) {
            runs->items[kept++] = runs->items[i];
        }
    }
    runs->count = kept;
}

static int cancel(call_t *call, const store_t *store)
{
    return ask_of_job(call, store, "scancel", "--quiet")
               ? call_fail(call, EXIT_FAILED,
                           "interrupted, and the job is cancelled; the same command resumes the study")
               : call_fail(call, EXIT_FAILED, "interrupted, but scancel failed, so the job may still be running");
}

/* Polls at growing intervals, to spare the shared controller. `runs` is left with those that have no result. */
static int await_job(call_t *call, const store_t *store, int interrupt, runs_t *runs)
{
    progress_bar_t bar = progress_bar_start(design_all_runs(store->design), runs->count);
    arena_t arena = {0};
    call_t brief = {.arena = &arena, .problem = call->problem};
    int unanswered = 0;
    bool is_over = false;
    for (int pause = FIRST_PAUSE_MS; !is_over && unanswered < MAX_UNANSWERED && !interrupt_has_come(interrupt);) {
        poll(&(struct pollfd){interrupt, POLLIN, 0}, 1, pause);
        pause = pause + pause / 8 < LONGEST_PAUSE_MS ? pause + pause / 8 : LONGEST_PAUSE_MS;
        const char *queue = ask_of_job(&brief, store, "squeue", "--noheader");
        unanswered = queue ? 0 : unanswered + 1;
        is_over = queue && !queue[0];
        drop_finished(store, runs);
        progress_bar_draw(&bar, runs->count);
        arena_reset(&arena);
    }
    progress_bar_clear(&bar);
    arena_release(&arena);
    if (is_over || interrupt_has_come(interrupt)) {
        return is_over ? EXIT_DONE : cancel(call, store);
    }
    return call_fail(call, EXIT_FAILED, "squeue does not answer; the job goes on, and the same command waits for it");
}

int slurm_await_earlier(call_t *call, const store_t *store, bool waits)
{
    if (access(store_path(store, call->arena, SCRIPT), F_OK) != 0 || !is_installed(call, "squeue", &(problem_t){{0}})) {
        return EXIT_DONE;
    }
    const char *queue = ask_of_job(call, store, "squeue", "--noheader");
    if (!queue || !queue[0]) {
        return queue || !waits ? EXIT_DONE : call_fail(call, EXIT_FAILED, "squeue does not answer");
    }
    if (!waits) {
        return call_fail(call, EXIT_FAILED,
                         "a Slurm job is at work in %s; wait for it with --slurm, or end it with `scancel --name %s`",
                         store->shown, store_tag(store, call->arena));
    }
    int interrupt = interrupt_watch();
    present_note("waiting for the job that was submitted earlier");
    runs_t runs = store_pending(store, call->arena);
    return await_job(call, store, interrupt, &runs);
}

static size_t within_setting(const char *configuration, const char *name, size_t most)
{
    const char *found = configuration ? strstr(configuration, name) : NULL;
    const char *equals = found ? strchr(found, '=') : NULL;
    size_t limit = equals ? strtoul(equals + 1, NULL, 10) : most;
    return limit < most ? limit : most;
}

/* 0 on a cluster that has arrays turned off. */
static size_t largest_array(call_t *call)
{
    const char *configuration = ask(call, (const char *[]){"scontrol", "show", "config", NULL});
    return within_setting(configuration, "max_array_tasks", within_setting(configuration, "MaxArraySize", MAX_TASKS));
}

static bool write_shares(call_t *call, const store_t *store, runs_t runs, size_t tasks)
{
    buffer_t shares = {0};
    for (size_t task = 0; task < tasks; task++) {
        for (size_t i = task; i < runs.count; i += tasks) {
            buffer_format(&shares, "%zu%s", runs.items[i] + 1, i + tasks < runs.count ? " " : "\n");
        }
    }
    return store_write(store, SHARES, &shares, call->problem);
}

/* The script holds no text from the study file. */
static bool write_script(call_t *call, const store_t *store)
{
    arena_t *arena = call->arena;
    buffer_t script = {0};
    buffer_add(&script, "#!/bin/sh\ncd");
    shell_add_words(&script, (const char *[]){path_absolute(arena, "."), NULL});
    buffer_add(&script, " && exec");
    shell_add_words(&script, (const char *[]){programs_study(arena), SLURM_TASK_WORD,
                                              store_path(store, arena, STUDY_COPY), "--out", store->folder, NULL});
    if (call_has(call, "jobs")) {
        shell_add_words(&script, (const char *[]){"--jobs", call_text(call, "jobs"), NULL});
    }
    shell_add_words(&script, study_time_words(call));
    buffer_add(&script, "\n");
    return store_write(store, SCRIPT, &script, call->problem);
}

/* sbatch takes a "%" for a pattern, and with a backslash anywhere it expands none. */
static const char *log_pattern(arena_t *arena, const store_t *store)
{
    const char *pattern = "";
    for (const char *c = store->folder; *c; c++) {
        pattern = arena_format(arena, *c == '%' ? "%s%%%c" : "%s%c", pattern, *c);
    }
    return strchr(pattern, '\\') ? "/dev/null" : arena_format(arena, "%s/" FOLDER "/%%A_%%a.log", pattern);
}

/* The user's options come after those that they may replace, and before those that they may not. */
static const char *submit(call_t *call, const store_t *store, size_t array_size)
{
    enum { OWN_WORDS = 8 };
    arena_t *arena = call->arena;
    size_t given = call->rest_count;
    const char **words = ARENA_NEW(arena, const char *, given + OWN_WORDS);
    const char **next = words;
    *next++ = "sbatch";
    *next++ = arena_format(arena, "--output=%s", log_pattern(arena, store));
    memcpy(next, call->rest, given * sizeof *next);
    next += given;
    *next++ = "--parsable";
    *next++ = arena_format(arena, "--job-name=%s", store_tag(store, arena));
    if (array_size > 0) {
        *next++ = arena_format(arena, "--array=0-%zu", array_size - 1);
    }
    *next = store_path(store, arena, SCRIPT);
    const char *printed = ask(call, words);
    return printed ? arena_copy(arena, printed, strcspn(printed, ";\n")) : NULL;
}

int slurm_run(call_t *call, const store_t *store, bytes_t saved, runs_t runs)
{
    size_t largest = largest_array(call);
    size_t tasks = runs.count < largest ? runs.count : largest > 0 ? largest : 1;
    folder_make(store_path(store, call->arena, FOLDER), 0777);
    if (!file_replace(store_path(store, call->arena, STUDY_COPY), saved, FILE_DURABLE, call->problem) ||
        !write_shares(call, store, runs, tasks) || !write_script(call, store)) {
        return EXIT_FAILED;
    }
    int interrupt = interrupt_watch();
    const char *job = submit(call, store, largest > 0 ? tasks : 0);
    if (!job) {
        return call_fail(call, EXIT_FAILED, "sbatch did not take the job");
    }
    present_note("submitted job %s: %zu runs in %zu tasks", job, runs.count, tasks);
    int status = await_job(call, store, interrupt, &runs);
    if (status == EXIT_DONE && runs.count > 0) {
        return call_fail(call, EXIT_FAILED,
                         "job %s was cancelled, or failed, with %zu runs to go; see %s/" FOLDER
                         "/%s_*.log. The same command submits the rest",
                         job, runs.count, store->shown, job);
    }
    return status;
}

static int64_t variable_or(const char *name, int64_t fallback)
{
    const char *text = getenv(name);
    int64_t number = 0;
    return text && text_to_int(text, &number) ? number : fallback;
}

bool slurm_share(call_t *call, const store_t *store, runs_t *out)
{
    const char *path = store_path(store, call->arena, SHARES);
    buffer_t saved = {0};
    bool read = file_read(path, MAX_SHARES_BYTES, &saved, call->problem);
    char *lines = arena_string(call->arena, buffer_text(&saved));
    buffer_release(&saved);
    char *line = NULL;
    for (int64_t task = variable_or("SLURM_ARRAY_TASK_ID", 0); task >= 0 && lines; task--) {
        line = strsep(&lines, "\n");
    }
    *out = (runs_t){ARENA_NEW(call->arena, size_t, line ? strlen(line) : 0)};
    while (read && line) {
        int64_t number = 0;
        if (!text_to_int(strsep(&line, " "), &number) || number < 1 ||
            number > (int64_t)design_all_runs(store->design)) {
            return problem_set(call->problem, "%s lists no runs for this task", path);
        }
        out->items[out->count++] = (size_t)number - 1;
    }
    drop_finished(store, out);
    return read;
}

size_t slurm_cores(void)
{
    int64_t cores = variable_or("SLURM_CPUS_PER_TASK", 1);
    return cores < 1 ? 1 : cores > POOL_MAX_JOBS ? POOL_MAX_JOBS : (size_t)cores;
}
