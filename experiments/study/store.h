/* The folder of a study's results. Its manifest ties it to one study, and each run has a file of its own. */
#pragma once

#include "experiments/batch/out_folder.h"
#include "experiments/batch/pool.h"
#include "experiments/study/design.h"

#define STORE_TABLE "runs.csv"
#define STORE_REPORT "report.html"

typedef struct {
    const design_t *design;
    out_folder_t out;
    const written_manifest_t *manifest;
} store_t;

/* These four return an exit status. */

/* Reads the manifest, if the folder has one. */
int store_read_manifest(store_t *self, call_t *call);

/* Reads the manifest that the folder must have, and refuses that of another study. Without `fingerprints`, one for
 * each point, it does not compare the scenarios. */
int store_open(store_t *self, call_t *call, const char *const *fingerprints);

/* The same, but it makes the folder if need be, and holds it for the life of the process. */
int store_claim(store_t *self, call_t *call, const char *const *fingerprints);

/* Says that the folder holds another study. */
int store_refuse(const store_t *self, call_t *call, const char *difference);

/* Whether another version of Muster began it. No run is added then, since the runs of two versions may differ. */
bool store_is_old(const store_t *self);

/* NULL when the run has no result, a damaged one, or one of another format than the manifest's. */
const written_result_t *store_load(const store_t *self, arena_t *arena, size_t run);

/* Fills in the version, the run and its seed. `log` is kept beside a failure, until the run succeeds. */
bool store_save(const store_t *self, size_t run, written_result_t result, bytes_t log, problem_t *problem);

bool store_has_file(const store_t *self, size_t run);

/* The runs and probes that have no successful result. */
runs_t store_pending(store_t *self, arena_t *arena);

/* Removes the results of these runs, and the table and the report, which they are about to outdate. */
void store_forget(const store_t *self, runs_t runs);
