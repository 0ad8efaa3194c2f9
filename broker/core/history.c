#include "broker/core/history.h"

#include <math.h>
#include <muster/alloc.h>
#include <stdio.h>

bool history_wants(const history_t *self, int64_t tick)
{
    return self->count == 0 || tick - self->first == (int64_t)self->count * self->every;
}

static double *add_series(history_t *self, const char *name)
{
    double *series = ARENA_NEW(&self->arena, double, HISTORY_MAX_SAMPLES);
    for (size_t i = 0; i < HISTORY_MAX_SAMPLES; i++) {
        series[i] = NAN;
    }
    self->names[self->name_count] = arena_string(&self->arena, name);
    self->series[self->name_count++] = series;
    return series;
}

typedef struct {
    history_t *history;
    char path[HISTORY_MAX_NAME_BYTES + 1];
    size_t next; /* the name that is likely to come next */
    size_t room; /* for values still to be looked at, so that vast metrics cost no more than others */
} sampler_t;

static void take_number(sampler_t *self, double number)
{
    history_t *history = self->history;
    double *series = NULL;
    for (size_t tries = 0; !series && tries < history->name_count; tries++) {
        size_t i = self->next++ % history->name_count;
        series = strcmp(history->names[i], self->path) == 0 ? history->series[i] : NULL;
    }
    if (!series && history->name_count == HISTORY_MAX_NAMES) {
        history->is_partial = true;
        return;
    }
    series = series ? series : add_series(history, self->path);
    series[history->count] = isfinite(number) ? number : NAN;
}

static void take(sampler_t *self, const value_t *value, size_t length)
{
    if (value->kind == VALUE_INT || value->kind == VALUE_REAL) {
        take_number(self, value->kind == VALUE_INT ? (double)value->integer : value->real);
    }
    for (size_t i = 0; (value->kind == VALUE_MAP || value->kind == VALUE_LIST) && i < value->count; i++) {
        if (self->room == 0) {
            self->history->is_partial = true;
            return;
        }
        self->room--;
        char index[24];
        const char *key = value->kind == VALUE_MAP ? value_key_at(value, i) : index;
        size_t size = value->kind == VALUE_MAP ? strlen(key) : (size_t)snprintf(index, sizeof index, "%zu", i);
        size_t start = length + (length > 0);
        if (start + size > HISTORY_MAX_NAME_BYTES) {
            self->history->is_partial = true;
            continue;
        }
        self->path[length] = '.';
        memcpy(self->path + start, key, size + 1);
        take(self, value->kind == VALUE_MAP ? value_at(value, i) : &value->items[i], start + size);
    }
}

static void thin(history_t *self)
{
    self->count /= 2;
    self->every *= 2;
    for (size_t name = 0; name < self->name_count; name++) {
        for (size_t i = 0; i < HISTORY_MAX_SAMPLES; i++) {
            self->series[name][i] = i < self->count ? self->series[name][2 * i] : NAN;
        }
    }
}

void history_add(history_t *self, int64_t tick, const value_t *metrics)
{
    if (self->count == 0) {
        self->first = tick;
        self->every = self->every > 0 ? self->every : 1;
    } else if (self->count == HISTORY_MAX_SAMPLES) {
        thin(self);
    }
    take(&(sampler_t){.history = self, .room = (size_t)8 * HISTORY_MAX_NAMES}, metrics, 0);
    self->count++;
}

/* `series` has room for a key before each item. */
static value_t describe(const history_t *self, size_t skipped, value_t *series, arena_t *arena)
{
    for (size_t i = 0; i < self->name_count; i++) {
        series[2 * i] = value_string(self->names[i]);
    }
    value_t out = value_with(arena, (value_t){0}, "from", value_int(self->first + (int64_t)skipped * self->every));
    out = value_with(arena, out, "every", value_int(self->every > 0 ? self->every : 1));
    out = value_with(arena, out, "count", value_int((int64_t)(self->count - skipped)));
    out = value_with(arena, out, "partial", value_bool(self->is_partial));
    return value_with(arena, out, "series", value_map(series, self->name_count));
}

value_t history_describe(const history_t *self, int64_t from, arena_t *arena)
{
    size_t skipped = 0;
    while (skipped < self->count && self->first + (int64_t)skipped * self->every < from) {
        skipped++;
    }
    value_t *series = ARENA_NEW(arena, value_t, 2 * self->name_count);
    for (size_t name = 0; name < self->name_count; name++) {
        value_t *numbers = ARENA_NEW(arena, value_t, self->count - skipped);
        for (size_t i = skipped; i < self->count; i++) {
            numbers[i - skipped] = isnan(self->series[name][i]) ? (value_t){0} : value_real(self->series[name][i]);
        }
        series[2 * name + 1] = value_list(numbers, self->count - skipped);
    }
    return describe(self, skipped, series, arena);
}

value_t history_save(const history_t *self, arena_t *arena)
{
    value_t *series = ARENA_NEW(arena, value_t, 2 * self->name_count);
    for (size_t name = 0; name < self->name_count; name++) {
        series[2 * name + 1] = value_bytes((bytes_t){(const char *)self->series[name], self->count * sizeof(double)});
    }
    return describe(self, 0, series, arena);
}

void history_load(history_t *self, const value_t *saved)
{
    const value_t *series = value_get(saved, "series");
    const value_t *partial = value_get(saved, "partial");
    int64_t first = value_int_or(value_get(saved, "from"), -1);
    int64_t every = value_int_or(value_get(saved, "every"), 0);
    int64_t count = value_int_or(value_get(saved, "count"), 0);
    if (!series || series->kind != VALUE_MAP || first < 0 || first > INT64_MAX / 2 || every < 1 ||
        every > INT64_MAX / 4 / HISTORY_MAX_SAMPLES || count < 0 || count > HISTORY_MAX_SAMPLES) {
        return;
    }
    *self = (history_t){first, every, (size_t)count,
                        .is_partial = partial && partial->kind == VALUE_BOOL && partial->boolean};
    for (size_t i = 0; i < series->count && i < HISTORY_MAX_NAMES; i++) {
        const value_t *numbers = value_at(series, i);
        if (numbers->kind == VALUE_BYTES && numbers->count == self->count * sizeof(double) && count > 0) {
            memcpy(add_series(self, value_key_at(series, i)), numbers->text, numbers->count);
        }
    }
}

void history_release(history_t *self)
{
    arena_release(&self->arena);
    *self = (history_t){0};
}
