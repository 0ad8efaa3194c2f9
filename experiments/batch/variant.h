/* A scenario with changes and a seed: checked by the environment program, and turned into the command that runs it.
 * The working directory must be the folder of the file that names the scenario. */
#pragma once

#include "concepts/link.h"
#include "launch/cli/command.h"

typedef struct {
    const char *scenario;
    const value_t *origin; /* where that is named */
    value_t fixed, varied; /* maps from dotted paths to values, which apply in this order */
    int64_t seed;
    int64_t ticks;
    bool in_process;
    bool asks_for_score; /* has the world say where in its metrics that is */
} variant_t;

typedef struct {
    const link_prepared_t *run;
    const char *fingerprint; /* of all in the scenario that decides a run, wherever its files lie */
} prepared_variant_t;

/* `kind` is "study" or "tournament", and `where` tells this variant from the others; both are for errors. The result
 * lies in the call's arena. Returns an exit status. */
int variant_prepare(const variant_t *self, call_t *call, const char *kind, const char *where, prepared_variant_t *out);

/* `muster run`, with `more` after it. Both lists end with NULL. */
char **variant_command(const variant_t *self, arena_t *arena, const char *const *more);
