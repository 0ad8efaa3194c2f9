#include "environment/override.h"

#include "common/text.h"
#include "common/value_order.h"
#include "common/yaml.h"

#include <stdlib.h>
#include <string.h>

const char *override_spelling(const value_t *map, const char *key)
{
    const value_t *found = value_get_any_case(map, key);
    return found ? found[-1].text : key;
}

/* `rest` is the part of `path` that is still to be followed. */
static bool edit(arena_t *arena, value_t *node, const char *path, const char *rest, value_t item, problem_t *problem)
{
    size_t length = strcspn(rest, ".");
    const char *key = arena_copy(arena, rest, length);
    int followed = (int)(rest - path) - 1;
    int64_t index = 0;
    if (length == 0) {
        return problem_set(problem, "\"%s\" is no path; one looks like settings.speed", path);
    }
    if (node->kind == VALUE_LIST && (!text_to_int(key, &index) || index < 0 || index >= node->count)) {
        return problem_set(problem, "%.*s is a list of %u, counted from 0, and has no item \"%s\"", followed, path,
                           node->count, key);
    }
    if (node->kind != VALUE_LIST && node->kind != VALUE_MAP && node->kind != VALUE_NIL) {
        return problem_set(problem, "%.*s is a single value, and has no key \"%s\"", followed < 0 ? 0 : followed, path,
                           key);
    }
    const value_t *old = node->kind == VALUE_LIST ? &node->items[index] : value_get_any_case(node, key);
    value_t child = item;
    if (rest[length]) {
        child = old ? *old : (value_t){.origin = item.origin};
        if (!edit(arena, &child, path, rest + length + 1, item, problem)) {
            return false;
        }
    }
    if (node->kind == VALUE_LIST) {
        value_t *items = arena_extend(arena, node->items, node->count, sizeof *items);
        items[index] = child;
        node->items = items;
    } else {
        *node = value_with(arena, *node, override_spelling(node, key), child);
    }
    return true;
}

bool override_apply(arena_t *arena, value_t *root, const char *path, value_t item, problem_t *problem)
{
    size_t depth = 0;
    for (const char *dot = strchr(path, '.'); dot; dot = strchr(dot + 1, '.')) {
        depth++;
    }
    if (depth >= YAML_MAX_DEPTH) {
        return value_reject(&item, problem, "a path has at most %d parts", YAML_MAX_DEPTH);
    }
    return edit(arena, root, path, path, item, problem) || value_blame(&item, problem);
}

/* A path comes before those that lie within it. */
static int compare_paths(const void *a, const void *b)
{
    const char *first = ((const value_t *)a)->text;
    const char *second = ((const value_t *)b)->text;
    int order = strcasecmp(first, second);
    return order ? order : strcmp(first, second);
}

bool override_apply_all(arena_t *arena, value_t *root, const value_t *changes, problem_t *problem)
{
    value_t *pairs = arena_extend(arena, changes->items, 2 * (size_t)changes->count, sizeof *pairs);
    qsort(pairs, changes->count, 2 * sizeof *pairs, compare_paths);
    for (size_t i = 0; i < changes->count; i++) {
        const char *path = pairs[2 * i].text;
        const char *previous = i > 0 ? pairs[2 * i - 2].text : NULL;
        if (!override_apply(arena, root, path, pairs[2 * i + 1], problem)) {
            return false;
        }
        if (previous && strcasecmp(previous, path) == 0 && value_nearest(root, previous) == value_nearest(root, path)) {
            return problem_set(problem, "\"%s\" and \"%s\" are the same path; keep one", previous, path);
        }
    }
    return true;
}

bool override_parse(arena_t *arena, const char *text, const char *flag, const char **path, value_t *item,
                    problem_t *problem)
{
    const char *equals = strchr(text, '=');
    if (!equals || !text_is_valid(bytes_of_string(text))) {
        return problem_set(problem, "%s: expected PATH=VALUE, such as settings.speed=4", flag);
    }
    *path = arena_copy(arena, text, (size_t)(equals - text));
    return yaml_read_flag(arena, equals + 1, flag, item, problem);
}

static const char *place_of(arena_t *arena, const char *outer, const char *key)
{
    return outer[0] ? arena_format(arena, "%s.%s", outer, key) : key;
}

bool override_check_live(arena_t *arena, const type_t *type, const value_t *before, const value_t *after,
                         const char *place, problem_t *problem)
{
    if (before && after ? value_equal(before, after) : before == after) {
        return true;
    }
    bool descends =
        before && after && (type->kind == TYPE_RECORD || (type->item && value_has_same_keys(before, after)));
    if (!descends) {
        return value_reject(after, problem, "%s cannot change during a run", place);
    }
    for (size_t i = 0; type->kind == TYPE_RECORD && i < type->count; i++) {
        const field_t *field = &type->fields[i];
        const char *key = field->key.text;
        if (!field->live && !override_check_live(arena, field->type, value_get(before, key), value_get(after, key),
                                                 place_of(arena, place, key), problem)) {
            return false;
        }
    }
    for (size_t i = 0; type->item && i < before->count; i++) {
        bool is_map = type->kind == TYPE_MAP;
        const char *key = is_map ? value_key_at(before, i) : arena_format(arena, "%zu", i);
        if (!override_check_live(arena, type->item, is_map ? value_at(before, i) : &before->items[i],
                                 is_map ? value_at(after, i) : &after->items[i], place_of(arena, place, key),
                                 problem)) {
            return false;
        }
    }
    return true;
}
