#include "common/value_checks.h"

#include "common/value_order.h"

#include <math.h>
#include <stdlib.h>

bool value_fits(const value_t *self, int depth, long *budget)
{
    *budget -= 1 + (self->kind == VALUE_STRING || self->kind == VALUE_BYTES ? (long)self->count / 64 : 0);
    bool fits = *budget >= 0 && (depth > 0 || (self->kind != VALUE_LIST && self->kind != VALUE_MAP));
    size_t children = value_child_count(self);
    for (size_t i = 0; fits && i < children; i++) {
        fits = value_fits(&self->items[i], depth - 1, budget);
    }
    return fits;
}

bool value_is_whole_real(const value_t *self)
{
    return self->kind == VALUE_REAL && fabs(self->real) <= 0x1p53 && self->real == floor(self->real);
}

static const value_t *repeated_key_by_sorting(const value_t *map)
{
    const value_t **keys = value_keys_by_text(map);
    const value_t *repeated = NULL;
    for (size_t i = 1; i < map->count && !repeated; i++) {
        repeated = strcmp(keys[i - 1]->text, keys[i]->text) == 0 ? keys[i] : NULL;
    }
    free(keys);
    return repeated;
}

const value_t *value_repeated_key(const value_t *map)
{
    enum { FEW = 24 };
    if (map->count > FEW) {
        return repeated_key_by_sorting(map);
    }
    for (size_t i = 1; i < map->count; i++) {
        const value_t *key = &map->items[2 * i];
        for (size_t j = 0; j < i; j++) {
            const value_t *earlier = &map->items[2 * j];
            if (earlier->count == key->count && memcmp(earlier->text, key->text, key->count) == 0) {
                return key;
            }
        }
    }
    return NULL;
}
