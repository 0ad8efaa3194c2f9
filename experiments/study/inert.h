/* Finds the factors that changed nothing, as one does whose setting no program reads. */
#pragma once

#include "experiments/study/table.h"

/* A bit for each factor that has runs which differ in it alone, all with the same digest. */
unsigned inert_factors(const table_t *table);

/* What to tell the user of one. */
const char *inert_warning(arena_t *arena, const factor_t *factor);
