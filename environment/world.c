#include "environment/world.h"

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
