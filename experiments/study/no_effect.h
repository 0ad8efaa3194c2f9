/* Finds the factors that had no effect, as happens when no program reads the setting that one varies. */
#pragma once

#include "experiments/study/table.h"

/* A bit for each factor that has runs which differ in it alone, all with the same digest. */
unsigned no_effect_factors(const table_t *table);

/* The warning to show for such a factor. */
const char *no_effect_warning(arena_t *arena, const factor_t *factor);
