#include "environment/world.h"

#include "common/text.h"

#include <muster/suggestion.h>
#include <string.h>

const world_t *world_find(const world_t *const *worlds, const char *name, problem_t *problem)
{
    suggestion_t meant = {.word = name};
    buffer_t all = {0};
    for (; *worlds && strcasecmp((*worlds)->name, name) != 0; worlds++) {
        suggestion_offer(&meant, (*worlds)->name);
        buffer_format(&all, "%s%s", all.size ? ", " : "", (*worlds)->name);
    }
    if (!*worlds) {
        problem_write(problem, "unknown world \"%s\"%s; the worlds are %s", name, suggestion_hint(&meant),
                      buffer_text(&all));
    }
    buffer_release(&all);
    return *worlds;
}

const world_role_t *world_find_role(const world_t *world, const char *name)
{
    for (const world_role_t *role = world->roles; role && role->name; role++) {
        if (strcmp(role->name, name) == 0) {
            return role;
        }
    }
    return NULL;
}

void world_blame(const world_setup_t *setup, const char *path, problem_t *problem, const char *format, ...)
{
    buffer_t cause = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&cause, format, arguments);
    va_end(arguments);
    problem_write(problem, "%s: %s", path, buffer_text(&cause));
    value_blame(value_nearest(&setup->source, path), problem);
    buffer_release(&cause);
}

bool world_was_set(const world_setup_t *setup, const char *path)
{
    for (size_t i = 0; i < setup->changes.count; i++) {
        const char *set = value_key_at(&setup->changes, i);
        if (text_path_is_within(set, path) || text_path_is_within(path, set)) {
            return true;
        }
    }
    return false;
}
