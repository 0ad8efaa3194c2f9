#include "common/value_order.h"

#include <muster/alloc.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const value_t *key;
    size_t rank; /* its place in the model, or SIZE_MAX */
} place_t;

static int compare_texts(const void *left, const void *right)
{
    const value_t *a = *(const value_t *const *)left;
    const value_t *b = *(const value_t *const *)right;
    int order = strcmp(a->text, b->text);
    return order ? order : (a > b) - (a < b);
}

const value_t **value_keys_by_text(const value_t *map)
{
    const value_t **keys = alloc_zeroed(map->count, sizeof *keys);
    for (size_t i = 0; i < map->count; i++) {
        keys[i] = &map->items[2 * i];
    }
    qsort(keys, map->count, sizeof *keys, compare_texts);
    return keys;
}

bool value_has_same_keys(const value_t *a, const value_t *b)
{
    bool same = a->count == b->count;
    for (size_t i = 0; same && a->kind == VALUE_MAP && i < a->count; i++) {
        same = strcmp(value_key_at(a, i), value_key_at(b, i)) == 0;
    }
    return same;
}

static int compare_keys(const void *a, const void *b)
{
    return strcmp(((const place_t *)a)->key->text, ((const place_t *)b)->key->text);
}

static int compare_ranks(const void *a, const void *b)
{
    size_t first = ((const place_t *)a)->rank;
    size_t second = ((const place_t *)b)->rank;
    return first == second ? compare_keys(a, b) : first < second ? -1 : 1;
}

static place_t *list_places(const value_t *map)
{
    place_t *places = alloc_zeroed(map->count, sizeof *places);
    for (size_t i = 0; i < map->count; i++) {
        places[i] = (place_t){&map->items[2 * i], i};
    }
    return places;
}

/* Puts the keys of `map` in their order. The caller frees the result. */
static place_t *rank_keys(const value_t *map, const value_t *model)
{
    place_t *places = list_places(map);
    if (value_has_same_keys(map, model)) {
        return places;
    }
    place_t *known = list_places(model);
    qsort(known, model->count, sizeof *known, compare_keys);
    for (size_t i = 0; i < map->count; i++) {
        const place_t *found = bsearch(&places[i], known, model->count, sizeof *known, compare_keys);
        places[i].rank = found ? found->rank : SIZE_MAX;
    }
    free(known);
    qsort(places, map->count, sizeof *places, compare_ranks);
    return places;
}

value_t value_sorted_like(arena_t *arena, const value_t *self, const value_t *model)
{
    static const value_t none = {0};
    model = model && model->kind == self->kind ? model : &none;
    value_t sorted = *self;
    if (self->kind == VALUE_LIST) {
        value_t *items = ARENA_NEW(arena, value_t, self->count);
        for (size_t i = 0; i < self->count; i++) {
            items[i] = value_sorted_like(arena, &self->items[i], i < model->count ? &model->items[i] : NULL);
        }
        sorted.items = items;
    } else if (self->kind == VALUE_MAP) {
        value_t *items = ARENA_NEW(arena, value_t, 2 * (size_t)self->count);
        place_t *places = rank_keys(self, model);
        for (size_t i = 0; i < self->count; i++) {
            size_t rank = places[i].rank;
            items[2 * i] = *places[i].key;
            items[2 * i + 1] =
                value_sorted_like(arena, places[i].key + 1, rank < model->count ? value_at(model, rank) : NULL);
        }
        free(places);
        sorted.items = items;
    }
    return sorted;
}

value_t value_sorted(arena_t *arena, const value_t *self)
{
    return value_sorted_like(arena, self, NULL);
}
