/* The steps by which <muster/engine.h> opens a run, for <muster/batch.h> to take too. */
#pragma once

#include "environment/engine.h"

/* Copies the caller's options in this version's layout, and checks them. */
bool engine_read_options(muster_engine_options_t *out, const muster_engine_options_t *given, size_t given_size,
                         size_t world_size, const muster_sizes_t *sizes, problem_t *problem);

/* The engine must then be set up. */
muster_engine_t *engine_open_file(const char *path, bool is_snapshot, const muster_engine_options_t *options,
                                  const muster_sizes_t *sizes, problem_t *problem);

/* False unless it can play all its agents. */
bool engine_set_up(muster_engine_t *self, const muster_engine_options_t *options, const muster_sizes_t *sizes,
                   problem_t *problem);

/* The scenario of an engine that was opened at tick 0, with another seed. It borrows from the engine. */
value_t engine_scenario_with_seed(const muster_engine_t *self, arena_t *arena, int64_t seed);

/* At tick 0 of such a scenario, which it copies. Threads may call it at once. The engine must then be set up. */
muster_engine_t *engine_new_like(const muster_engine_t *original, const value_t *scenario, problem_t *problem);
