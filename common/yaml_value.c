#include "common/yaml_value.h"

#include "common/text.h"
#include "common/vetting.h"

#include <string.h>

void yaml_type_plain_scalar(const char *text, value_t *out)
{
    int64_t integer = 0;
    double real = 0;
    if (!text[0] || strcmp(text, "~") == 0 || strcasecmp(text, "null") == 0) {
        *out = (value_t){0};
    } else if (strcasecmp(text, "true") == 0 || strcasecmp(text, "false") == 0) {
        *out = value_bool(strcasecmp(text, "true") == 0);
    } else if (text_to_int(text, &integer)) {
        *out = value_int(integer);
    } else if (text_to_real(text, &real)) {
        *out = value_real(real);
    }
}

static bool check_keys(value_t *items, size_t count, problem_t *problem)
{
    for (size_t i = 0; i < count; i += 2) {
        const origin_t *origin = items[i].origin;
        if (!origin->written) {
            return value_reject(&items[i], problem, "a key must be a word, not a list or a map");
        }
        items[i] = value_string(origin->written);
        items[i].origin = origin;
    }
    value_t map = value_map(items, count / 2);
    const value_t *repeated = value_repeated_key(&map);
    return !repeated || value_reject(repeated, problem, "the key \"%s\" is given twice", repeated->text);
}

static bool merge_keys(arena_t *arena, value_t *map, problem_t *problem)
{
    enum { MOST_MERGED = 256 };
    const value_t *base = value_get(map, "<<");
    if (!base) {
        return true;
    }
    if (base->kind != VALUE_MAP || base->count + map->count > MOST_MERGED) {
        return value_reject(base, problem, "<< takes one map, and gives at most %d keys", MOST_MERGED);
    }
    value_t own = value_without(arena, *map, "<<");
    value_t *items = ARENA_NEW(arena, value_t, 2 * ((size_t)own.count + base->count));
    memcpy(items, own.items, 2 * sizeof *items * own.count);
    map->items = items;
    map->count = own.count;
    for (size_t i = 0; i < base->count; i++) {
        if (!value_get(&own, value_key_at(base, i))) {
            memcpy(&items[2 * (size_t)map->count++], &base->items[2 * i], 2 * sizeof *items);
        }
    }
    return true;
}

bool yaml_finish_map(arena_t *arena, value_t *items, value_t *map, problem_t *problem)
{
    return check_keys(items, 2 * (size_t)map->count, problem) && merge_keys(arena, map, problem);
}
