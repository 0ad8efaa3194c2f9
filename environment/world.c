#include <muster/world.h>

#include "common/text.h"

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
