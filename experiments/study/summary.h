/* A study's findings as `muster study` prints them. */
#pragma once

#include "experiments/study/findings.h"

/* What --json shows. `resumed` runs were done by an earlier command. */
value_t summary_of(arena_t *arena, const store_t *store, const table_t *table, const finding_t *findings,
                   const caveats_t *caveats, size_t resumed);

/* The same, for a person. */
void summary_present(buffer_t *out, const value_t *summary);
