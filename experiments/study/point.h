/* A design point as a scenario: checked by the environment program, and turned into the command that runs it. The
 * working directory must be the study file's folder, since the study's paths are relative to that. */
#pragma once

#include "experiments/batch/loaded.h"
#include "experiments/study/design.h"
#include "launch/cli/command.h"

typedef struct {
    const char *fingerprint; /* of all in the scenario that decides a run, wherever its files lie */
    value_t metrics;         /* at tick 0 */
    value_t ontology;
    loaded_t files;
} prepared_point_t;

/* These two return an exit status. */

/* The result lies in the call's arena. */
int point_prepare(call_t *call, const design_t *design, const point_t *point, prepared_point_t *out);

/* Checks every point, and that the study's metrics exist. Each point gets its fingerprint and its files. */
int point_check_all(call_t *call, const design_t *design, const char **fingerprints, loaded_t *files);

/* `muster run` for one run, with `more` after it. Both lists end with NULL. */
char **point_command(call_t *call, const design_t *design, size_t run, const char *const *more);
