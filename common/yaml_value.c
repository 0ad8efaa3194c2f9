#include "common/yaml_value.h"

#include "common/text.h"
#include "common/value_checks.h"
#include "common/value_order.h"

#include <math.h>
#include <muster/alloc.h>
#include <stdlib.h>
#include <string.h>

void yaml_type_plain_scalar(const char *text, value_t *out)
{
    int64_t integer = 0;
    double real = 0;
    if (!text[0] || strcmp(text, "~") == 0 || strcasecmp(text, "null") == 0) {
        *out = (value_t){0};
    } else if (strcasecmp(text, "true") == 0 || strcasecmp(text, "false") == 0) {
        *out = value_bool(strcasecmp(text, "true") == 0);
    } else if (text_to_int(text, &integer) || text_to_hexadecimal(text, &integer)) {
        *out = value_int(integer);
    } else if (text_to_real(text, &real)) {
        *out = value_real(real);
    } else if (strcasecmp(text + (text[0] == '-' || text[0] == '+'), ".inf") == 0) {
        *out = value_real(text[0] == '-' ? -INFINITY : INFINITY);
    } else if (strcasecmp(text, ".nan") == 0) {
        *out = value_real(NAN);
    }
}

void yaml_type_json_word(const char *text, value_t *out)
{
    if (strcmp(text, "NaN") == 0 || strcmp(text + (text[0] == '-'), "Infinity") == 0) {
        *out = value_real(strtod(text, NULL));
    }
}

/* A scalar's tag decides, whether it is quoted or not. */
static value_t retype(const value_t *value, value_kind_t kind)
{
    const origin_t *origin = value->origin;
    if (!origin->written) {
        return *value;
    }
    value_t typed = value_string(origin->written);
    if (kind != VALUE_STRING) {
        yaml_type_plain_scalar(origin->written, &typed);
    }
    if (kind == VALUE_REAL && typed.kind == VALUE_INT) {
        typed = value_real((double)typed.integer);
    }
    typed.origin = origin;
    return typed;
}

bool yaml_apply_tag(const char *tag, value_t *value, problem_t *problem)
{
    static const char prefix[] = "tag:yaml.org,2002:";
    static const struct {
        const char *name;
        value_kind_t kind;
        const char *takes;
    } tags[] = {
        {"null", VALUE_NIL, "null"},       {"bool", VALUE_BOOL, "true or false"}, {"int", VALUE_INT, "a whole number"},
        {"float", VALUE_REAL, "a number"}, {"str", VALUE_STRING, "text"},         {"merge", VALUE_STRING, "<<"},
        {"seq", VALUE_LIST, "a list"},     {"map", VALUE_MAP, "a map"},
    };
    if (strncmp(tag, prefix, strlen(prefix)) != 0) {
        return value_reject(value, problem, "YAML tags such as \"%s\" are not read; quote the value", tag);
    }
    const char *name = tag + strlen(prefix);
    for (size_t i = 0; i < COUNT_OF(tags); i++) {
        if (strcmp(name, tags[i].name) == 0) {
            *value = retype(value, tags[i].kind);
            return value->kind == tags[i].kind || value_reject(value, problem, "!!%s takes %s", name, tags[i].takes);
        }
    }
    return value_reject(value, problem,
                        "the tag !!%s is not read; write a plain list, map, number or text, or quote the value", name);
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

/* Drops each entry whose key came before. Returns how many are left. */
static size_t keep_first_entries(value_t *items, size_t count)
{
    value_t all = value_map(items, count);
    const value_t **keys = value_keys_by_text(&all);
    bool *repeats = alloc_zeroed(count, sizeof *repeats);
    for (size_t i = 1; i < count; i++) {
        repeats[(keys[i] - items) / 2] = strcmp(keys[i - 1]->text, keys[i]->text) == 0;
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (!repeats[i]) {
            memmove(&items[2 * kept++], &items[2 * i], 2 * sizeof *items);
        }
    }
    free(repeats);
    free(keys);
    return kept;
}

/* The map's own keys win, and then those of the earlier maps in a list. */
static bool merge_keys(arena_t *arena, value_t *map, problem_t *problem)
{
    const value_t *given = value_get(map, "<<");
    if (!given) {
        return true;
    }
    const value_t bases = given->kind == VALUE_LIST ? *given : value_list(given, 1);
    value_t own = value_without(arena, *map, "<<");
    size_t count = own.count;
    for (const value_t *base = bases.items; base < bases.items + bases.count; base++) {
        if (base->kind != VALUE_MAP) {
            return value_reject(&given[-1], problem, "<< takes a map or a list of maps");
        }
        count += base->count;
    }
    value_t *items = ARENA_NEW(arena, value_t, 2 * count);
    value_t *next = mempcpy(items, own.items, 2 * sizeof *items * own.count);
    for (const value_t *base = bases.items; base < bases.items + bases.count; base++) {
        next = mempcpy(next, base->items, 2 * sizeof *items * base->count);
    }
    map->items = items;
    map->count = (uint32_t)keep_first_entries(items, count);
    return true;
}

bool yaml_finish_map(arena_t *arena, value_t *items, value_t *map, problem_t *problem)
{
    return check_keys(items, 2 * (size_t)map->count, problem) && merge_keys(arena, map, problem);
}
