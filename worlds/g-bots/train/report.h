/* A verdict, for a person and for a program. */
#pragma once

#include "train/evaluation.h"

#include <muster/value.h>

void report_table(buffer_t *out, const evaluation_t *evaluation);

/* `map` with the verdict's keys added. */
value_t report_value(arena_t *arena, value_t map, const evaluation_t *evaluation);
