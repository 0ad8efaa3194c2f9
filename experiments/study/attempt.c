#include "experiments/study/attempt.h"

#include "common/file.h"
#include "experiments/study/outcome.h"
#include "experiments/study/point.h"
#include "launch/cli/present.h"
#include "launch/supervisor/logs.h"

#include <ftw.h>
#include <muster/alloc.h>
#include <stdio.h>
#include <string.h>

#define NAME "run"
#define LOADED_LOG "loaded"

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

void attempt_clear(const char *folder)
{
    enum { OPEN_FOLDERS = 8 };
    nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

void attempt_reset(attempt_t *self, size_t run)
{
    self->run = run;
    self->tries = 0;
    self->used = (run_files_t){0};
    buffer_clear(&self->written);
}

/* A study may take days, and must not mix the runs from before and after an edit. */
static int check_unchanged(attempt_t *self, call_t *call)
{
    const store_t *store = self->sources->store;
    size_t point = design_index_of(store->design, self->run);
    prepared_point_t prepared;
    int status = point_prepare(call, store->design, &store->design->points[point], &prepared);
    if (status != EXIT_DONE) {
        return status;
    }
    if (!store_is_old(store) && strcmp(prepared.fingerprint, store->manifest->points.items[point]) != 0) {
        return call_fail(call, EXIT_BAD_INPUT,
                         "the scenario of point %zu has changed since the study in %s began. Its runs are kept: undo "
                         "the change to go on with them, or give another --out to start anew",
                         point + 1, store->shown);
    }
    self->used.files = prepared.files;
    sources_watch(self->sources, prepared.files);
    return sources_check(self->sources, call);
}

int attempt_begin(attempt_t *self, problem_t *problem, spawn_t *out)
{
    arena_t *arena = &self->arena;
    arena_reset(arena);
    call_t call = {.arena = arena, .problem = problem};
    int status = check_unchanged(self, &call);
    if (status != EXIT_DONE) {
        return status;
    }
    folder_make(self->folder, 0700);
    const char **variables = loaded_begin(arena, path_join(arena, self->folder, LOADED_LOG), problem);
    if (!variables) {
        return EXIT_FAILED;
    }
    variables[command_count_words(variables)] = arena_format(arena, "MUSTER_RUN_DIR=%s", self->folder);
    static const char *const usual[] = {"--fast", "--json", ("--name=" NAME)};
    size_t given = command_count_words(self->flags);
    const char **more = ARENA_NEW(arena, const char *, COUNT_OF(usual) + given + 1);
    memcpy(more, usual, sizeof usual);
    memcpy(more + COUNT_OF(usual), self->flags, given * sizeof *more);
    *out =
        (spawn_t){.words = point_command(&call, self->sources->store->design, self->run, more), .variables = variables};
    self->earlier = self->written.size;
    self->used.began_at = program_clock();
    return EXIT_DONE;
}

/* The logs go with the run's folder, and a fault's cause is often only there. */
static void add_logs(attempt_t *self, const link_summary_t *summary)
{
    enum { MAX_FAULTS = 10, MAX_LINES = 50 };
    const char *logs = path_join(&self->arena, self->folder, NAME "/logs");
    for (size_t i = 0; summary && i < summary->faults.count && i < MAX_FAULTS; i++) {
        const char *agent = summary->faults.items[i].agent;
        buffer_t log = {0};
        if ((i == 0 || strcmp(agent, summary->faults.items[i - 1].agent) != 0) && logs_read_agent(logs, agent, &log)) {
            present_log(&self->written, logs_tail(buffer_bytes(&log), MAX_LINES),
                        arena_format(&self->arena, "%s | ", agent));
        }
        buffer_release(&log);
    }
}

/* The files of a failed run are not recorded, so that the user can still fix its programs. */
static int check_sources(attempt_t *self, call_t *call, outcome_t *outcome)
{
    if (outcome->result.error) {
        return sources_check(self->sources, call);
    }
    if (!loaded_finish(call->arena, path_join(call->arena, self->folder, LOADED_LOG), &self->used.files,
                       &self->used.absent, call->problem)) {
        return EXIT_FAILED;
    }
    const char *unsteady = NULL;
    int status = sources_record_run(self->sources, call, self->used, &unsteady);
    if (unsteady) {
        problem_t why; /* which keeps the path printable */
        problem_write(&why, "%s changed while the run was using it", unsteady);
        outcome->result = (written_result_t){.error = arena_string(call->arena, why.text)};
        outcome->was_disturbed = self->used.is_repeat = true;
    }
    return status;
}

int attempt_end(attempt_t *self, int wait_status, problem_t *problem, written_result_t *out)
{
    call_t call = {.arena = &self->arena, .problem = problem};
    outcome_t outcome = outcome_of(call.arena, wait_status, buffer_text(&self->written) + self->earlier);
    int status = check_sources(self, &call, &outcome);
    add_logs(self, outcome.summary);
    attempt_clear(self->folder);
    if (strstr(buffer_text(&self->written) + self->earlier, ".snapshot")) {
        buffer_add(&self->written, "muster: a study keeps no checkpoint, so that file is gone\n");
    }
    self->tries++;
    *out = outcome.result;
    if (status != EXIT_DONE || !outcome.was_disturbed) {
        return status;
    }
    buffer_format(&self->written, "muster: try %zu of %d: %s\n", self->tries, ATTEMPT_MAX_TRIES, out->error);
    if (self->tries < ATTEMPT_MAX_TRIES) {
        return GOING_ON;
    }
    if (outcome.summary->faults.count == 0) {
        out->error =
            arena_format(call.arena, "%s, and none of its %d tries was undisturbed", out->error, ATTEMPT_MAX_TRIES);
    }
    return EXIT_DONE;
}

void attempt_release(attempt_t *self)
{
    arena_release(&self->arena);
    buffer_release(&self->written);
}
