/* Keeps a study to one version of its programs. sources.json lists the files that the stored runs were made with, and a
 * run is stored only if they are all as listed and its own files did not change under it. */
#pragma once

#include "experiments/batch/file_digests.h"
#include "experiments/batch/loaded.h"
#include "experiments/study/store.h"

typedef struct {
    const store_t *store;
    bool only_reads; /* it leaves sources.json as it is */
    file_digests_t digests;
    written_sources_t listed; /* in the order of their names */
    arena_t arena;            /* of `listed` */
} sources_t;

/* The files that one try at a run used. */
typedef struct {
    loaded_t files;
    loaded_t absent; /* looked for in vain */
    double began_at; /* by program_clock() */
    bool is_repeat;  /* its files changed under the try before it too */
} run_files_t;

/* These return an exit status. A file that has changed is bad input. */

/* Reads sources.json, which a folder without runs lacks, and compares the files with it. */
int sources_open(sources_t *self, call_t *call);

/* Compares them again. */
int sources_check(sources_t *self, call_t *call);

/* Refuses files that a stored run's commands would use now, and did not then. */
int sources_check_planned(sources_t *self, call_t *call, loaded_t files);

/* Lists the files of a run that is about to be stored. If one of them changed during the run, it lists none, and
 * `unsteady` gets its path; otherwise NULL. */
int sources_record_run(sources_t *self, call_t *call, run_files_t used, const char **unsteady);

/* Notes the state of files before a run, to tell later which of them the run created. */
void sources_watch(sources_t *self, loaded_t files);

/* For a folder that holds no run. */
void sources_forget(sources_t *self);

void sources_release(sources_t *self);
