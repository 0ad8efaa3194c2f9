#include "experiments/batch/settings.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

bool settings_check_path(const char *path, const value_t *blamed, problem_t *problem)
{
    if (!path[0] || strchr(path, '=')) {
        return value_reject(blamed, problem, "\"%s\" is no path; one looks like settings.speed", path);
    }
    return strcasecmp(path, "seed") != 0 ||
           value_reject(blamed, problem, "each run is given its seed; the first is this file's own \"seed\"");
}

bool settings_check(const value_t *settings, problem_t *problem)
{
    if (settings->kind != VALUE_MAP || settings->count > SETTINGS_MAX_PATHS) {
        return value_reject(settings, problem, "set: expected a map of up to %d paths, such as {settings.speed: 4}",
                            SETTINGS_MAX_PATHS);
    }
    for (size_t i = 0; i < settings->count; i++) {
        if (!settings_check_path(value_key_at(settings, i), value_at(settings, i), problem)) {
            return false;
        }
    }
    return true;
}

/* The dot comes first, so that the paths within one follow it at once. */
static int compare_paths(const void *left, const void *right)
{
    const char *first = ((const value_t *)left)->text;
    const char *second = ((const value_t *)right)->text;
    for (const char *a = first, *b = second; *a || *b; a++, b++) {
        int order = (*a == '.' ? 1 : 2 * tolower((unsigned char)*a)) - (*b == '.' ? 1 : 2 * tolower((unsigned char)*b));
        if (order != 0) {
            return order;
        }
    }
    return strcmp(first, second);
}

value_t settings_in_order(arena_t *arena, const value_t *settings)
{
    value_t *entries = arena_extend(arena, settings->items, 2 * (size_t)settings->count, sizeof *entries);
    qsort(entries, settings->count, 2 * sizeof *entries, compare_paths);
    return value_map(entries, settings->count);
}
