#include "experiments/study/store.h"

#include "common/file.h"
#include "experiments/batch/json_file.h"
#include "launch/cli/versions.h"

#include <inttypes.h>
#include <muster/alloc.h>
#include <string.h>
#include <unistd.h>

#define MANIFEST "study.json"

static const char *run_path(const store_t *self, arena_t *arena, size_t run, const char *extension)
{
    size_t rows = self->design->run_count;
    return run < rows ? arena_format(arena, "%s/runs/%zu.%s", self->out.path, run + 1, extension)
                      : arena_format(arena, "%s/probes/%zu.%s", self->out.path, run - rows + 1, extension);
}

static written_manifest_t manifest_for(const design_t *design, const char *const *fingerprints)
{
    const written_study_t *study = design->study->written;
    return (written_manifest_t){.version = STUDY_RESULTS_VERSION,
                                .muster = MUSTER_VERSION,
                                .seed = study->seed,
                                .ticks = study->ticks,
                                .replications = study->replications,
                                .points = {(const char **)fingerprints, design->point_count}};
}

/* NULL when there is none. */
static const char *difference_of(arena_t *arena, const written_manifest_t *found, written_manifest_t wanted)
{
    const struct {
        const char *name;
        int64_t found, wanted;
    } counts[] = {{"seed", found->seed, wanted.seed},
                  {"ticks", found->ticks, wanted.ticks},
                  {"replications", found->replications, wanted.replications},
                  {"design points", (int64_t)found->points.count, (int64_t)wanted.points.count}};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        if (counts[i].found != counts[i].wanted) {
            return arena_format(arena, "%s: %" PRId64 " there, %" PRId64 " here", counts[i].name, counts[i].found,
                                counts[i].wanted);
        }
    }
    for (size_t i = 0; wanted.points.items && i < wanted.points.count; i++) {
        if (strcmp(found->points.items[i], wanted.points.items[i]) != 0) {
            return arena_format(arena, "the scenario of point %zu differs", i + 1);
        }
    }
    return NULL;
}

static int read_manifest(store_t *self, call_t *call)
{
    self->manifest = json_file_read(call->arena, out_folder_file(&self->out, call->arena, MANIFEST),
                                    WRITTEN_MANIFEST_TYPE, STUDY_RESULTS_VERSION, call->problem);
    return self->manifest ? EXIT_DONE : EXIT_BAD_INPUT;
}

int store_read_manifest(store_t *self, call_t *call)
{
    return out_folder_holds(&self->out, call->arena, MANIFEST) ? read_manifest(self, call) : EXIT_DONE;
}

int store_refuse(const store_t *self, call_t *call, const char *difference)
{
    return call_fail(call, EXIT_BAD_INPUT, "%s holds a different study (%s); give another --out", self->out.shown,
                     difference);
}

int store_open(store_t *self, call_t *call, const char *const *fingerprints)
{
    if (read_manifest(self, call) != EXIT_DONE) {
        return EXIT_BAD_INPUT;
    }
    const char *difference = difference_of(call->arena, self->manifest, manifest_for(self->design, fingerprints));
    return difference ? store_refuse(self, call, difference) : EXIT_DONE;
}

int store_claim(store_t *self, call_t *call, const char *const *fingerprints)
{
    static const char *const names[] = {STORE_TABLE, STORE_REPORT, "runs", "probes", "slurm", "sources.json", NULL};
    int status = out_folder_claim(&self->out, call, names);
    if (status != EXIT_DONE) {
        return status;
    }
    written_manifest_t manifest = manifest_for(self->design, fingerprints);
    if (!out_folder_holds(&self->out, call->arena, MANIFEST) &&
        !json_file_write(out_folder_file(&self->out, call->arena, MANIFEST), written_manifest_content(&manifest),
                         call->problem)) {
        return EXIT_FAILED;
    }
    status = store_open(self, call, fingerprints);
    if (status == EXIT_DONE) {
        folder_make(out_folder_file(&self->out, call->arena, "runs"), 0777);
    }
    if (status == EXIT_DONE && self->design->probe_count > 0) {
        folder_make(out_folder_file(&self->out, call->arena, "probes"), 0777);
    }
    return status;
}

bool store_is_old(const store_t *self)
{
    return self->manifest &&
           (self->manifest->version != STUDY_RESULTS_VERSION || strcmp(self->manifest->muster, MUSTER_VERSION) != 0);
}

const written_result_t *store_load(const store_t *self, arena_t *arena, size_t run)
{
    const written_result_t *result = json_file_read(arena, run_path(self, arena, run, "json"), WRITTEN_RESULT_TYPE,
                                                    STUDY_RESULTS_VERSION, &(problem_t){{0}});
    bool is_of_this_study = result && (!self->manifest || result->version == self->manifest->version);
    return is_of_this_study && result->run == (int64_t)run + 1 && result->seed == design_seed(self->design, run)
               ? result
               : NULL;
}

bool store_save(const store_t *self, size_t run, written_result_t result, bytes_t log, problem_t *problem)
{
    arena_t arena = {0};
    result.version = STUDY_RESULTS_VERSION;
    result.muster = MUSTER_VERSION;
    result.run = (int64_t)run + 1;
    result.seed = design_seed(self->design, run);
    bool saved = (!result.error || file_replace(run_path(self, &arena, run, "log"), log, FILE_SCRATCH, problem)) &&
                 json_file_write(run_path(self, &arena, run, "json"), written_result_content(&result), problem);
    if (saved && !result.error) {
        unlink(run_path(self, &arena, run, "log"));
    }
    arena_release(&arena);
    return saved;
}

bool store_has_file(const store_t *self, size_t run)
{
    arena_t arena = {0};
    bool exists = access(run_path(self, &arena, run, "json"), F_OK) == 0;
    arena_release(&arena);
    return exists;
}

static bool has_succeeded(void *self, arena_t *scratch, size_t run)
{
    const written_result_t *result = store_load(self, scratch, run);
    return result && !result->error;
}

runs_t store_pending(store_t *self, arena_t *arena)
{
    return runs_pending(arena, design_all_runs(self->design), has_succeeded, self);
}

void store_forget(const store_t *self, runs_t runs)
{
    arena_t arena = {0};
    unlink(out_folder_file(&self->out, &arena, STORE_TABLE));
    unlink(out_folder_file(&self->out, &arena, STORE_REPORT));
    for (size_t i = 0; i < runs.count; i++) {
        unlink(run_path(self, &arena, runs.items[i], "json"));
        arena_reset(&arena);
    }
    arena_release(&arena);
}
