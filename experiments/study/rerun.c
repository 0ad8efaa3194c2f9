#include "experiments/study/rerun.h"

#include "common/difference.h"
#include "experiments/study/attempt.h"
#include "experiments/study/point.h"
#include "launch/cli/present.h"
#include "launch/cli/shell.h"
#include "launch/cli/versions.h"

#include <muster/bind.h>
#include <muster/file.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    arena_t *arena;
    value_t result;
} kept_result_t;

static bool remember(void *context, size_t run, const written_result_t *result, bytes_t log, problem_t *problem)
{
    kept_result_t *kept = context;
    if (result->error) {
        file_write_all(STDERR_FILENO, log);
        return problem_set(problem, "run %zu has no digest", run + 1);
    }
    if (result->ill_typed) {
        present_note("%s", result->ill_typed);
    }
    value_t lifted = lift_content(kept->arena, written_result_content(result));
    kept->result = value_clone(kept->arena, &lifted);
    return true;
}

static const char *command_line(call_t *call, const design_t *design, size_t run)
{
    char **words = point_command(call, design, run, (const char *[]){"--fast", NULL});
    buffer_t line = {0};
    buffer_add(&line, "muster");
    shell_add_words(&line, (const char *const *)words + 1);
    const char *text = arena_string(call->arena, buffer_text(&line));
    buffer_release(&line);
    return text;
}

static void present_rerun(buffer_t *out, const value_t *result)
{
    present_cell(out, value_get(result, "command"));
    buffer_format(out, "\ndigest %s%s\n", value_get(result, "digest")->text,
                  value_equal(value_get(result, "digest"), value_get(result, "stored_digest")) ? ", as stored" : "");
    present_metrics(out, value_get(result, "metrics"));
}

/* For a run whose stored digest has an older definition. */
static int compare_metrics(call_t *call, const written_result_t *stored, const value_t *result)
{
    present_note("the stored digest has an older definition, so the ticks and the metrics are compared in its place");
    value_t then = value_with(call->arena, (value_t){0}, "ticks", value_int(stored->ticks));
    then = value_with(call->arena, then, "metrics", stored->metrics);
    value_t now = difference_drop_new_keys(call->arena, &then, result);
    if (value_equal(&then, &now)) {
        return EXIT_DONE;
    }
    buffer_t cause = {0};
    difference_describe(&cause, &then, "as stored", &now, "now");
    int status =
        call_fail(call, EXIT_FAILED, "the run differs from Muster %s's: %s", stored->muster, buffer_text(&cause));
    buffer_release(&cause);
    return status;
}

int rerun(call_t *call, sources_t *sources, size_t run)
{
    const store_t *store = sources->store;
    arena_t *arena = call->arena;
    kept_result_t kept = {arena};
    attempts_t batch = {.sources = sources,
                        .runs = {&run, 1},
                        .jobs = 1,
                        .tag = arena_format(arena, "%s.%d", out_folder_tag(&store->out, arena), (int)getpid()),
                        .keep = remember,
                        .context = &kept};
    int status = attempts_run(call, &batch);
    if (status != EXIT_DONE) {
        return status;
    }
    const written_result_t *stored = store_load(store, arena, run);
    bool has_old_digest = stored && !stored->error && stored->version < STUDY_RESULTS_FIRST_WITH_TODAYS_DIGEST;
    const char *expected = stored && !stored->error && !has_old_digest ? stored->digest : NULL;
    value_t shown = value_without(arena, value_without(arena, kept.result, "version"), "muster");
    shown = value_with(arena, shown, "run", value_int((int64_t)run + 1));
    shown = value_with(arena, shown, "seed", value_int(design_seed(store->design, run)));
    shown = value_with(arena, shown, "stored_digest", expected ? value_string(expected) : (value_t){0});
    shown = value_with(arena, shown, "command", value_string(command_line(call, store->design, run)));
    status = present_result(call, &shown, present_rerun);
    if (status == EXIT_DONE && has_old_digest) {
        return compare_metrics(call, stored, &shown);
    }
    if (status == EXIT_DONE && expected && strcmp(expected, value_get(&shown, "digest")->text) != 0) {
        if (stored->has_calls) {
            present_note("the digest differs from the stored one, as it may: the run makes outside calls");
            return status;
        }
        return call_fail(call, EXIT_FAILED, "the digest differs from %s, which Muster %s stored for run %zu", expected,
                         stored->muster, run + 1);
    }
    return status;
}
