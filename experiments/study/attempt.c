#include "experiments/study/attempt.h"

#include "common/file.h"
#include "experiments/study/outcome.h"
#include "experiments/study/point.h"
#include "launch/cli/present.h"
#include "launch/cli/sandbox.h"
#include "launch/supervisor/logs.h"

#include <string.h>

#define LOADED_LOG "loaded"

/* What a study keeps for the run of an attempt. */
typedef struct {
    run_files_t used;
    written_result_t result;
} own_t;

/* A study may take days, and must not mix the runs from before and after an edit. */
static int check_unchanged(sources_t *sources, attempt_t *self, call_t *call)
{
    own_t *own = self->own;
    const store_t *store = sources->store;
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
                         point + 1, store->out.shown);
    }
    own->used.files = prepared.files;
    sources_watch(sources, prepared.files);
    return sources_check(sources, call);
}

static int begin(void *context, attempt_t *self, problem_t *problem, spawn_t *out)
{
    sources_t *sources = ((attempts_t *)context)->sources;
    own_t *own = self->own;
    arena_t *arena = &self->arena;
    call_t call = {.arena = arena, .problem = problem};
    int status = check_unchanged(sources, self, &call);
    if (status != EXIT_DONE) {
        return status;
    }
    const char **variables = loaded_begin(arena, path_join(arena, self->folder, LOADED_LOG), problem);
    if (!variables) {
        return EXIT_FAILED;
    }
    size_t count = command_count_words(variables);
    variables[count] = self->variable;
    variables = memcpy(ARENA_NEW(arena, const char *, count + 3), variables, (count + 1) * sizeof *variables);
    variables[count + 1] = arena_format(arena, SANDBOX_RESULTS_VARIABLE "=%s", sources->store->out.path);
    *out = (spawn_t){.words = point_command(&call, sources->store->design, self->run, self->flags),
                     .variables = variables};
    own->used.began_at = program_clock();
    return EXIT_DONE;
}

/* The logs go with the run's folder, and a fault's cause is often only there. */
static void add_logs(attempt_t *self, const link_summary_t *summary)
{
    enum { MAX_FAULTS = 10, MAX_LINES = 50 };
    for (size_t i = 0; summary && i < summary->faults.count && i < MAX_FAULTS; i++) {
        const char *agent = summary->faults.items[i].agent;
        buffer_t log = {0};
        if ((i == 0 || strcmp(agent, summary->faults.items[i - 1].agent) != 0) &&
            logs_read_agent(self->logs, agent, &log)) {
            present_log(&self->written, logs_tail(buffer_bytes(&log), MAX_LINES),
                        arena_format(&self->arena, "%s | ", agent));
        }
        buffer_release(&log);
    }
}

/* The files of a failed run are not recorded, so that the user can still fix its programs. */
static int check_sources(sources_t *sources, attempt_t *self, call_t *call, outcome_t *outcome)
{
    own_t *own = self->own;
    if (outcome->result.error) {
        return sources_check(sources, call);
    }
    if (!loaded_finish(call->arena, path_join(call->arena, self->folder, LOADED_LOG), &own->used.files,
                       &own->used.absent, call->problem)) {
        return EXIT_FAILED;
    }
    const char *unsteady = NULL;
    int status = sources_record_run(sources, call, own->used, &unsteady);
    if (unsteady) {
        problem_t why; /* which keeps the path printable */
        problem_write(&why, "%s changed while the run was using it", unsteady);
        outcome->result = (written_result_t){.error = arena_string(call->arena, why.text)};
        outcome->was_disturbed = own->used.is_repeat = true;
    }
    return status;
}

static int end(void *context, attempt_t *self, int wait_status, problem_t *problem)
{
    written_result_t *out = &((own_t *)self->own)->result;
    call_t call = {.arena = &self->arena, .problem = problem};
    outcome_t outcome = outcome_of(call.arena, wait_status, attempt_output(self));
    int status = check_sources(((attempts_t *)context)->sources, self, &call, &outcome);
    add_logs(self, outcome.summary);
    if (strstr(attempt_output(self), ".snapshot")) {
        buffer_add(&self->written, "muster: a study keeps no checkpoint, so that file is gone\n");
    }
    *out = outcome.result;
    self->error = out->error;
    if (status != EXIT_DONE || !outcome.was_disturbed) {
        return status;
    }
    buffer_format(&self->written, "muster: try %zu of %d: %s\n", self->tries, POOL_MAX_TRIES, out->error);
    if (self->tries < POOL_MAX_TRIES) {
        return GOING_ON;
    }
    if (outcome.summary->faults.count == 0) {
        self->error = out->error =
            arena_format(call.arena, "%s, and none of its %d tries was undisturbed", out->error, POOL_MAX_TRIES);
    }
    return EXIT_DONE;
}

static bool keep(void *context, attempt_t *self, problem_t *problem)
{
    const attempts_t *attempts = context;
    const own_t *own = self->own;
    return attempts->keep(attempts->context, self->run, &own->result, buffer_bytes(&self->written), problem);
}

static const char *describe(void *context, arena_t *arena, size_t run)
{
    const design_t *design = ((attempts_t *)context)->sources->store->design;
    bool is_probe = run >= design->run_count;
    return arena_format(arena, "%s %zu (%s)", is_probe ? "probe" : "run", run + 1 - (is_probe ? design->run_count : 0),
                        design_describe(design, arena, design_point_of(design, run), false));
}

int attempts_run(call_t *call, attempts_t *attempts)
{
    return pool_run(call, &(batch_t){.kind = "study",
                                     .runs = attempts->runs,
                                     .total = design_all_runs(attempts->sources->store->design),
                                     .jobs = attempts->jobs,
                                     .tag = attempts->tag,
                                     .context = attempts,
                                     .own_size = sizeof(own_t),
                                     .begin = begin,
                                     .end = end,
                                     .keep = keep,
                                     .describe = describe});
}
