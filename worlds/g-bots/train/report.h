/* An evaluation, as a table or as JSON. */
#pragma once

#include "train/evaluation.h"

#include <muster/value.h>

void report_table(buffer_t *out, const evaluation_t *evaluation);

/* `map` with the evaluation's keys added. */
value_t report_value(arena_t *arena, value_t map, const evaluation_t *evaluation);
