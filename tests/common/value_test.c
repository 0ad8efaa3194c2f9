#include <muster/value.h>

#include "common/yaml.h"
#include "support/unit.h"

static value_t parsed(arena_t *arena, const char *yaml)
{
    value_t value = {0};
    problem_t problem = {0};
    ck_assert_msg(yaml_read(arena, bytes_of_string(yaml), "f", &value, &problem), "%s", problem.text);
    return value;
}

static void assert_renders_as(value_t value, const char *expected)
{
    buffer_t out = {0};
    value_render(&out, &value);
    ck_assert_str_eq(buffer_text(&out), expected);
    buffer_release(&out);
}

static bool read_equal(const char *left, const char *right)
{
    arena_t arena = {0};
    value_t a = parsed(&arena, left);
    value_t b = parsed(&arena, right);
    bool equal = value_equal(&a, &b);
    arena_release(&arena);
    return equal;
}

START_TEST(lookup_finds_only_keys_of_a_map)
{
    const value_t items[] = {value_string("Size"), value_int(1), value_string("size"), value_int(2)};
    value_t map = value_map(items, 2);
    value_t list = value_list(items, 4);
    ck_assert_ptr_eq(value_get(&map, "size"), &items[3]);
    ck_assert_ptr_null(value_get(&map, "SIZE"));
    ck_assert_ptr_null(value_get(&list, "size"));
    ck_assert_ptr_null(value_get(NULL, "size"));
}
END_TEST

START_TEST(lookup_in_any_case_prefers_the_exact_key)
{
    const value_t items[] = {value_string("Size"), value_int(1), value_string("size"), value_int(2)};
    value_t map = value_map(items, 2);
    ck_assert_ptr_eq(value_get_any_case(&map, "size"), &items[3]);
    ck_assert_ptr_eq(value_get_any_case(&map, "SIZE"), &items[1]);
}
END_TEST

START_TEST(dotted_path_leads_as_far_as_it_can)
{
    arena_t arena = {0};
    value_t root = parsed(&arena, "teams: [{size: 6}, {size: 7}]");
    assert_renders_as(*value_nearest(&root, "teams.1.size"), "7");
    assert_renders_as(*value_nearest(&root, "teams.0.colour"), "{size: 6}");
    ck_assert_ptr_eq(value_nearest(&root, "teams.2.size"), value_get(&root, "teams"));
    ck_assert_ptr_eq(value_nearest(&root, "teams.-1"), value_get(&root, "teams"));
    arena_release(&arena);
}
END_TEST

START_TEST(other_kind_gives_the_fallback)
{
    value_t integer = value_int(3);
    value_t real = value_real(2.5);
    value_t word = value_string("red");
    ck_assert(value_int_or(&integer, -1) == 3 && value_int_or(&real, -1) == -1 && value_int_or(NULL, -1) == -1);
    ck_assert(value_real_or(&real, -1) == 2.5 && value_real_or(&integer, -1) == 3 && value_real_or(&word, -1) == -1);
    ck_assert_str_eq(value_text_or(&word, "none"), "red");
    ck_assert_str_eq(value_text_or(&integer, "none"), "none");
}
END_TEST

START_TEST(edit_keeps_the_order_and_the_original)
{
    arena_t arena = {0};
    value_t map = parsed(&arena, "{a: 1, b: 2}");
    assert_renders_as(value_with(&arena, map, "a", value_int(9)), "{a: 9, b: 2}");
    assert_renders_as(value_with(&arena, map, "c", value_int(9)), "{a: 1, b: 2, c: 9}");
    assert_renders_as(value_with(&arena, (value_t){0}, "c", value_int(9)), "{c: 9}");
    assert_renders_as(value_without(&arena, map, "a"), "{b: 2}");
    assert_renders_as(value_without(&arena, map, "c"), "{a: 1, b: 2}");
    assert_renders_as(map, "{a: 1, b: 2}");
    arena_release(&arena);
}
END_TEST

START_TEST(clone_outlives_its_original_and_has_no_origins)
{
    arena_t first = {0};
    arena_t second = {0};
    value_t original = parsed(&first, "{a: [word, {b: 1}]}");
    value_t clone = value_clone(&second, &original);
    arena_release(&first);
    assert_renders_as(clone, "{a: [word, {b: 1}]}");
    ck_assert(!clone.origin && !value_get(&clone, "a")->origin);
    arena_release(&second);
}
END_TEST

START_TEST(equality_minds_kind_content_and_order)
{
    ck_assert(read_equal("{a: [1, 2.5, x, true, null]}", "\na: [1, 2.50, 'x', true, ~]"));
    ck_assert(!read_equal("{a: 1, b: 2}", "{b: 2, a: 1}"));
    ck_assert(!read_equal("1", "1.0"));
    ck_assert(!read_equal("0.0", "-0.0"));
    ck_assert(!read_equal("[x]", "[y]"));
    ck_assert(!read_equal("[true]", "[false]"));
    ck_assert(!read_equal("[1]", "[1, 1]"));
}
END_TEST

START_TEST(rendering_quotes_what_would_read_as_something_else)
{
    const value_t items[] = {value_string("red-1"), value_string("12"), value_string("true"), value_string(""),
                             value_string("a \"b\"\n")};
    assert_renders_as(value_list(items, 5), "[red-1, \"12\", \"true\", \"\", \"a \\\"b\\\"\\n\"]");
}
END_TEST

START_TEST(rendering_shortens_reals_and_bytes)
{
    assert_renders_as(value_real(1.0 / 3), "0.333333");
    assert_renders_as(value_bytes((bytes_t){"a\0b", 3}), "<3 bytes>");
}
END_TEST

START_TEST(rejection_names_the_origin_if_there_is_one)
{
    problem_t problem;
    value_t value = value_int(1);
    ck_assert(!value_reject(&value, &problem, "too small"));
    ck_assert_str_eq(problem.text, "too small");
    value.origin = &(origin_t){.file = "a.yaml", .line = 4};
    ck_assert(!value_reject(&value, &problem, "too small"));
    ck_assert_str_eq(problem.text, "a.yaml:4: too small");
    value.origin = &(origin_t){.file = "--set"};
    ck_assert(!value_reject(&value, &problem, "too small"));
    ck_assert_str_eq(problem.text, "--set: too small");
}
END_TEST

UNIT_TESTS(lookup_finds_only_keys_of_a_map, lookup_in_any_case_prefers_the_exact_key,
           dotted_path_leads_as_far_as_it_can, other_kind_gives_the_fallback, edit_keeps_the_order_and_the_original,
           clone_outlives_its_original_and_has_no_origins, equality_minds_kind_content_and_order,
           rendering_quotes_what_would_read_as_something_else, rendering_shortens_reals_and_bytes,
           rejection_names_the_origin_if_there_is_one)
