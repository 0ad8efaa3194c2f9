/* Keeps a study to one version of its programs. sources.json lists the files that the stored runs were made with, and a
 * run is stored only if they are all as listed and its own files did not change under it. */
#pragma once

#include "experiments/study/contents.h"
#include "experiments/study/loaded.h"
#include "experiments/study/store.h"

typedef struct {
    const store_t *store;
    bool only_reads; /* it leaves sources.json as it is */
    contents_t contents;
    written_sources_t listed; /* in the order of their names */
    arena_t arena;            /* of `listed` */
} sources_t;

/* One try at a run. */
typedef struct {
    loaded_t files;
    loaded_t absent; /* looked for in vain */
    double began_at; /* by contents_now() */
    bool is_repeat;  /* its files changed under the try before it too */
} usage_t;

/* These return an exit status. A file that has changed is bad input. */

/* Reads sources.json, which a folder without runs lacks, and compares the files with it. */
int sources_open(sources_t *self, call_t *call);

/* Compares them again. */
int sources_check(sources_t *self, call_t *call);

/* Refuses files that a stored run's commands would use now, and did not then. */
int sources_check_foreseen(sources_t *self, call_t *call, loaded_t files);

/* Lists the files of a run that is about to be stored. If one of them changed during the run, it lists none, and
 * `unsteady` gets its path; otherwise NULL. */
int sources_admit(sources_t *self, call_t *call, usage_t usage, const char **unsteady);

/* Looks at files ahead of a run, so as to know those that the run makes. */
void sources_watch(sources_t *self, loaded_t files);

/* For a folder that holds no run. */
void sources_forget(sources_t *self);

void sources_release(sources_t *self);
