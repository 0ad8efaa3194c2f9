/* Reads JSON into values. */
#pragma once

#include <muster/json.h>

bool json_read(arena_t *arena, const char *text, value_t *out, problem_t *problem);
