/* The numbers among a run's metrics over time, for a chart. The samples are evenly spaced from the first tick on. When
 * there are too many, every other one is dropped, and the spacing doubles. A zeroed history_t is empty and ready. */
#pragma once

#include <muster/value.h>

/* Further numbers, and those with a longer path, are left out. */
enum { HISTORY_MAX_SAMPLES = 1024, HISTORY_MAX_NAMES = 128, HISTORY_MAX_NAME_BYTES = 200 };

typedef struct {
    int64_t first, every; /* set `every` beforehand to start with a wider spacing than 1 */
    size_t count;
    const char *names[HISTORY_MAX_NAMES]; /* paths such as teams.red.goals */
    double *series[HISTORY_MAX_NAMES];    /* NAN where a sample lacks the number */
    size_t name_count;
    bool is_partial; /* some numbers were left out */
    arena_t arena;
} history_t;

/* Whether the next sample is due. A tick that a recovery repeats is not. */
bool history_wants(const history_t *self, int64_t tick);

/* The tick must be wanted. */
void history_add(history_t *self, int64_t tick, const value_t *metrics);

/* The samples from a tick on, as `GET /api/metrics` gives them. It borrows the names. */
value_t history_describe(const history_t *self, int64_t from, arena_t *arena);

/* The same whole, with each series as bytes, which it borrows too. It is only for history_load() on this machine. */
value_t history_save(const history_t *self, arena_t *arena);

/* Into an empty history. It passes over what is not well formed. */
void history_load(history_t *self, const value_t *saved);

void history_release(history_t *self);
