/* A folder that another version of Muster made. Its fingerprints mean nothing to this one, so its runs.csv, if it has
 * one, is what tells whether the study file is still the one that its runs belong to. */
#pragma once

#include "experiments/study/store.h"

/* Version 1 numbered the runs by the order in which the file had its factors. This returns that file, or if it has been
 * saved in another order since, what stands for it. */
value_t closed_order(arena_t *arena, const store_t *store, const value_t *as_written);

/* Refuses a design with other levels than runs.csv has. Returns an exit status. */
int closed_check(call_t *call, const store_t *store);

/* What the user must know of its runs. */
const char *closed_warning(arena_t *arena, const store_t *store);
