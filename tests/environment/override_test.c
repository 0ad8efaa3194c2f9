#include "environment/override.h"
#include "support/literal.h"

static const char original[] = "{a: {b: 1}, list: [x, {y: 2}]}";

static bool set(arena_t *arena, const char *text, value_t *root, problem_t *problem)
{
    *root = literal_sent(arena, original);
    const char *path = NULL;
    value_t item;
    return override_parse(arena, text, "--set", &path, &item, problem) &&
           override_apply(arena, root, path, item, problem);
}

START_TEST(a_path_reaches_keys_in_any_case_list_items_and_new_keys)
{
    static const char *const cases[][2] = {
        {"A.B=[1, 2.5]", "{a: {b: [1, 2.5]}, list: [x, {y: 2}]}"},
        {"list.1.y=p=q", "{a: {b: 1}, list: [x, {y: p=q}]}"},
        {"c.d=true", "{a: {b: 1}, list: [x, {y: 2}], c: {d: true}}"},
    };
    arena_t arena = {0};
    for (size_t i = 0; i < 3; i++) {
        value_t root;
        ck_assert(set(&arena, cases[i][0], &root, &(problem_t){""}));
        assert_value(&root, cases[i][1]);
    }
    arena_release(&arena);
}
END_TEST

START_TEST(a_bad_override_names_its_flag_and_changes_nothing)
{
    static const char *const cases[][2] = {
        {"a.b", "--set: expected PATH=VALUE"},
        {"a..b=1", "--set: \"a..b\" is no path"},
        {"a.b.c=1", "--set: a.b is a single value"},
        {"list.2=1", "--set: list is a list of 2"},
        {"list.-1=1", "has no item \"-1\""},
        {"a.b=[", "--set: bad YAML"},
        {"a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a=1", "at most 20 parts"},
    };
    arena_t arena = {0};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        value_t root;
        problem_t problem;
        ck_assert(!set(&arena, cases[i][0], &root, &problem));
        assert_contains(problem.text, cases[i][1]);
        assert_value(&root, original);
    }
    arena_release(&arena);
}
END_TEST

UNIT_TESTS(a_path_reaches_keys_in_any_case_list_items_and_new_keys, a_bad_override_names_its_flag_and_changes_nothing)
