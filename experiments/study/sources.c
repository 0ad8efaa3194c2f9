#include "experiments/study/sources.h"

#include "experiments/batch/json_file.h"
#include "experiments/slurm/slurm.h"
#include "experiments/study/missing_imports.h"
#include "experiments/study/source_paths.h"
#include "launch/cli/present.h"
#include "launch/cli/versions.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LIST "sources.json"

static int compare_sources(const void *a, const void *b)
{
    return strcmp(((const written_source_t *)a)->file, ((const written_source_t *)b)->file);
}

static const written_source_t *find(const sources_t *self, const written_source_t *source)
{
    size_t count = self->listed.files.count;
    return count ? bsearch(source, self->listed.files.items, count, sizeof *source, compare_sources) : NULL;
}

static int refuse(const sources_t *self, call_t *call, const char *path, const char *change, const char *remedy)
{
    return call_fail(call, EXIT_BAD_INPUT,
                     "%s %s since the runs in %s were made. They are kept: %s to go on with them, or give another "
                     "--out to start anew",
                     path, change, self->store->out.shown, remedy);
}

/* Another Muster's own files are bound to differ, and no run is added to its folder. */
int sources_check(sources_t *self, call_t *call)
{
    for (size_t i = 0; i < self->listed.files.count; i++) {
        const written_source_t *source = &self->listed.files.items[i];
        if (!source->digest || (source->shipped && store_is_old(self->store))) {
            continue;
        }
        const char *path = source_path_find(call->arena, source);
        const file_state_t *state = file_digests_look(&self->digests, path);
        if (strcmp(state->digest, source->digest) != 0) {
            return refuse(self, call, path, state->digest[0] || state->is_installed ? "has changed" : "has gone",
                          "put it back as it was");
        }
    }
    const char *appeared = missing_imports_find_present(call->arena, &self->listed);
    return appeared ? refuse(self, call, appeared, "has appeared where an import looks", "take it away") : EXIT_DONE;
}

int sources_open(sources_t *self, call_t *call)
{
    const char *path = out_folder_file(&self->store->out, call->arena, LIST);
    self->listed = (written_sources_t){0};
    arena_reset(&self->arena);
    slurm_refresh(self->store->out.path); /* a task on another node may have just written the list */
    if (access(path, F_OK) != 0) {
        return EXIT_DONE;
    }
    const written_sources_t *listed =
        json_file_read(&self->arena, path, WRITTEN_SOURCES_TYPE, STUDY_RESULTS_VERSION, call->problem);
    if (!listed) {
        return EXIT_BAD_INPUT;
    }
    self->listed = *listed;
    return sources_check(self, call);
}

static written_source_t describe(const sources_t *self, arena_t *arena, const loaded_file_t *file)
{
    return source_path_describe(arena, file, self->store->design->study->written->scenario);
}

/* A file outside the project gets another name when the project moves, so a match of content counts too. */
static bool is_listed(const sources_t *self, const loaded_file_t *file, const file_state_t *state)
{
    arena_t arena = {0};
    written_source_t source = describe(self, &arena, file);
    bool listed = find(self, &source) != NULL;
    arena_release(&arena);
    for (size_t i = 0; !listed && i < self->listed.files.count; i++) {
        const written_source_t *other = &self->listed.files.items[i];
        listed = other->digest ? strcmp(other->digest, state->digest) == 0
                               : other->was && strcmp(other->was, state->path) == 0;
    }
    return listed;
}

int sources_check_planned(sources_t *self, call_t *call, loaded_t files)
{
    if (self->listed.files.count == 0) {
        return call_fail(call, EXIT_BAD_INPUT,
                         "%s has lost its " LIST ", so the programs of its runs cannot be checked; put that back, or "
                         "give another --out",
                         self->store->out.shown);
    }
    for (size_t i = 0; i < files.count; i++) {
        const file_state_t *state = file_digests_look(&self->digests, files.items[i].path);
        if (state->digest[0] && !is_listed(self, &files.items[i], state)) {
            return refuse(self, call, state->path, "has come into use", "take it away");
        }
    }
    return EXIT_DONE;
}

void sources_watch(sources_t *self, loaded_t files)
{
    for (size_t i = 0; i < files.count; i++) {
        file_digests_look(&self->digests, files.items[i].path);
    }
}

/* Code that was deleted, or rewritten with the same content, may have been another version meanwhile. If that happens
 * in a repeated try too, the run does it itself, as when a wrapper script compiles the agent. */
static bool was_steady(const loaded_file_t *file, const file_state_t *state, run_files_t used)
{
    if (used.is_repeat) {
        return state->alike_since < used.began_at;
    }
    return state->steady_since < used.began_at && (state->digest[0] || !file->is_code);
}

/* What a run adds to the list. */
typedef struct {
    buffer_t files;  /* of written_source_t */
    buffer_t absent; /* of names */
} fresh_t;

static bool has_any(const fresh_t *fresh)
{
    return fresh->files.size + fresh->absent.size > 0;
}

static void release_fresh(fresh_t *fresh)
{
    buffer_release(&fresh->files);
    buffer_release(&fresh->absent);
}

/* Appends a source for each file that is not listed. Returns the path of one that changed during the run, or NULL. A
 * file that a command merely names is the run's own output if the run made it, or if it changed in a repeat too. */
static const char *gather(sources_t *self, arena_t *arena, run_files_t used, fresh_t *fresh)
{
    for (size_t i = 0; i < used.files.count; i++) {
        const loaded_file_t *file = &used.files.items[i];
        const file_state_t *state = file_digests_look(&self->digests, file->path);
        bool is_steady = was_steady(file, state, used);
        if (state->is_installed || (!state->digest[0] && is_steady)) {
            continue;
        }
        written_source_t source = describe(self, arena, file);
        const written_source_t *listed = find(self, &source);
        bool is_output =
            listed ? !listed->digest : !file->is_code && (state->was_absent || (!is_steady && used.is_repeat));
        if (!is_output && !is_steady) {
            return state->path;
        }
        if (!listed) {
            source.digest = is_output ? NULL : state->digest;
            buffer_append(&fresh->files, &source, sizeof source);
        }
    }
    const char *appeared = missing_imports_gather(arena, &self->listed, used.absent, &fresh->absent);
    return used.is_repeat ? NULL : appeared;
}

static int extend(sources_t *self, call_t *call, fresh_t *fresh)
{
    buffer_append(&fresh->files, self->listed.files.items, self->listed.files.count * sizeof(written_source_t));
    written_source_t *all = (written_source_t *)(void *)fresh->files.data;
    size_t count = fresh->files.size / sizeof *all;
    size_t kept = 0;
    qsort(all, count, sizeof *all, compare_sources);
    for (size_t i = 0; i < count; i++) {
        if (kept > 0 && compare_sources(&all[i], &all[kept - 1]) == 0) { /* a file may be spelt in two ways */
            const char *was = all[i].was ? all[kept - 1].was : NULL;
            all[kept - 1] = all[i].digest ? all[i] : all[kept - 1];
            all[kept - 1].was = was;
            continue;
        }
        if (!all[i].digest && !find(self, &all[i])) {
            present_note("%s is taken for an output of the runs, so an edit to it goes unnoticed",
                         source_path_find(call->arena, &all[i]));
        }
        all[kept++] = all[i];
    }
    written_sources_t extended = {.version = STUDY_RESULTS_VERSION, .files = {all, kept}};
    missing_imports_merge(&self->listed, &fresh->absent, &extended);
    return json_file_write(out_folder_file(&self->store->out, call->arena, LIST), written_sources_content(&extended),
                           call->problem)
               ? sources_open(self, call)
               : EXIT_FAILED;
}

/* The tasks of a Slurm job share the list, and whichever lists a file first sets its version for all. */
static int extend_under_lock(sources_t *self, call_t *call, run_files_t used, const char **unsteady)
{
    int lock =
        open(out_folder_file(&self->store->out, call->arena, "sources.lock"), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    int status = lock >= 0 && fcntl(lock, F_SETLKW, &(struct flock){.l_type = F_WRLCK}) == 0
                     ? sources_open(self, call)
                     : call_fail(call, EXIT_FAILED, "cannot lock %s: %s", self->store->out.shown, strerror(errno));
    fresh_t fresh = {0};
    *unsteady = status == EXIT_DONE ? gather(self, call->arena, used, &fresh) : NULL;
    if (!*unsteady && has_any(&fresh)) {
        status = extend(self, call, &fresh);
    }
    release_fresh(&fresh);
    if (lock >= 0) {
        close(lock);
    }
    return status;
}

int sources_record_run(sources_t *self, call_t *call, run_files_t used, const char **unsteady)
{
    fresh_t fresh = {0};
    int status = sources_check(self, call);
    *unsteady = status == EXIT_DONE ? gather(self, call->arena, used, &fresh) : NULL;
    bool extends = (*unsteady || has_any(&fresh)) && !self->only_reads; /* another task may know the unsteady one */
    release_fresh(&fresh);
    return extends ? extend_under_lock(self, call, used, unsteady) : status;
}

void sources_forget(sources_t *self)
{
    unlink(out_folder_file(&self->store->out, &self->arena, LIST));
    self->listed = (written_sources_t){0};
}

void sources_release(sources_t *self)
{
    file_digests_release(&self->digests);
    arena_release(&self->arena);
}
