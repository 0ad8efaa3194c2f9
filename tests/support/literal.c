#include "support/literal.h"

#include "common/yaml.h"

value_t literal_written(arena_t *arena, const char *yaml)
{
    value_t value;
    problem_t problem = {""};
    ck_assert_msg(yaml_read(arena, bytes_of_string(yaml), "test.yaml", &value, &problem), "%s", problem.text);
    return value;
}

value_t literal_sent(arena_t *arena, const char *yaml)
{
    value_t written = literal_written(arena, yaml);
    return value_clone(arena, &written);
}

void literal_assert(const value_t *actual, const char *yaml, const char *file, int line)
{
    ck_assert_msg(actual, "%s:%d: there is no value, where %s belongs", file, line, yaml);
    arena_t arena = {0};
    value_t expected = literal_written(&arena, yaml);
    buffer_t shown = {0};
    value_render(&shown, actual);
    ck_assert_msg(value_equal(actual, &expected), "%s:%d: %s is not %s", file, line, buffer_text(&shown), yaml);
    buffer_release(&shown);
    arena_release(&arena);
}
