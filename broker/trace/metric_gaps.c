#include "broker/trace/metric_gaps.h"

#include <muster/alloc.h>
#include <stdlib.h>
#include <string.h>

static size_t find_place(const metric_gaps_t *self, const char *name)
{
    size_t low = 0;
    for (size_t high = self->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(self->items[middle].name, name) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static void note(metric_gaps_t *self, int64_t tick, const value_t *a, const value_t *b, bool is_last)
{
    const char *name = buffer_text(&self->path);
    size_t place = find_place(self, name);
    if (place == self->count || strcmp(self->items[place].name, name) != 0) {
        if (value_equal(a, b) || (self->has_more |= self->count == METRIC_GAPS_MAX)) {
            return;
        }
        self->items = alloc_reserve(self->items, &self->capacity, self->count + 1, sizeof *self->items);
        memmove(self->items + place + 1, self->items + place, (self->count++ - place) * sizeof *self->items);
        self->items[place] = (metric_gap_t){arena_string(self->arena, name), tick};
    }
    if (is_last) {
        self->items[place].values[0] = value_clone(self->arena, a);
        self->items[place].values[1] = value_clone(self->arena, b);
    }
}

/* The two maps mostly have the same keys in the same places. */
static const value_t *find_item(const value_t *map, const char *key, size_t hint)
{
    bool is_there = map->kind == VALUE_MAP && hint < map->count && strcmp(value_key_at(map, hint), key) == 0;
    return is_there ? value_at(map, hint) : value_get(map, key);
}

static void walk(metric_gaps_t *self, int64_t tick, const value_t *a, const value_t *b, bool is_last)
{
    static const value_t nothing = {0};
    if (!is_last && value_equal(a, b)) {
        return;
    }
    if (a->kind != VALUE_MAP && b->kind != VALUE_MAP) {
        note(self, tick, a, b, is_last);
        return;
    }
    size_t length = self->path.size;
    for (int side = 0; side < 2; side++) {
        const value_t *map = side ? b : a;
        for (size_t i = 0; map->kind == VALUE_MAP && i < map->count; i++) {
            const char *key = value_key_at(map, i);
            const value_t *other = find_item(side ? a : b, key, i);
            if (other ? side == 0 : !self->skips_lone) {
                buffer_format(&self->path, "%s%s", length ? "." : "", key);
                other = other ? other : &nothing;
                walk(self, tick, side ? other : value_at(map, i), side ? value_at(map, i) : other, is_last);
                self->path.size = length;
            }
        }
    }
}

void metric_gaps_add(metric_gaps_t *self, int64_t tick, const value_t metrics[2], bool is_last)
{
    walk(self, tick, &metrics[0], &metrics[1], is_last);
}

void metric_gaps_release(metric_gaps_t *self)
{
    free(self->items);
    buffer_release(&self->path);
}
