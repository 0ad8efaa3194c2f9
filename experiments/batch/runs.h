/* A list of a study's runs or a tournament's matches, by their numbers. */
#pragma once

#include <muster/arena.h>
#include <stdbool.h>

typedef struct {
    size_t *items;
    size_t count;
} runs_t;

/* What it puts in `scratch` lasts only for the call. */
typedef bool run_is_done_t(void *context, arena_t *scratch, size_t run);

/* Those of the runs 0 to `total` - 1 that are not done, in order. */
runs_t runs_pending(arena_t *arena, size_t total, run_is_done_t *is_done, void *context);
