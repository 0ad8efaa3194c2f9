/* A results folder that another version of Muster made. It can be reported on, but gets no new runs. Its fingerprints
 * cannot be compared with this version's, so the study file is checked against its runs.csv, if it has one. */
#pragma once

#include "experiments/study/store.h"

/* Version 1 numbered the runs by the order of the factors in the study file. Returns that file with its factors in the
 * order of the columns of runs.csv, in case it has been reordered since. */
value_t old_results_order(arena_t *arena, const store_t *store, const value_t *as_written);

/* Refuses a design with other levels than runs.csv has. Returns an exit status. */
int old_results_check(call_t *call, const store_t *store);

/* The warning to show about such runs. */
const char *old_results_warning(arena_t *arena, const store_t *store);
