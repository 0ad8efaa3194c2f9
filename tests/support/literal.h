/* Values written in YAML, for tests to give and to expect. */
#pragma once

#include "support/unit.h"

#include <muster/value.h>

/* As a person wrote it in "test.yaml", and as a program would send it, without origins. */
value_t literal_written(arena_t *arena, const char *yaml);
value_t literal_sent(arena_t *arena, const char *yaml);

/* The kinds of numbers and the order of keys count. */
void literal_assert(const value_t *actual, const char *yaml, const char *file, int line);
#define assert_value(actual, yaml) literal_assert((actual), (yaml), __FILE__, __LINE__)
