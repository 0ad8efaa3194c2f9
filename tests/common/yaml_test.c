#include "common/yaml.h"

#include "support/unit.h"

static void assert_reads_as(const char *yaml, const char *rendered)
{
    arena_t arena = {0};
    buffer_t out = {0};
    value_t value;
    problem_t problem = {0};
    ck_assert_msg(yaml_read(&arena, bytes_of_string(yaml), "f", &value, &problem), "%s", problem.text);
    value_render(&out, &value);
    ck_assert_str_eq(buffer_text(&out), rendered);
    buffer_release(&out);
    arena_release(&arena);
}

static void assert_refused(const char *yaml, const char *error)
{
    arena_t arena = {0};
    value_t value;
    problem_t problem;
    ck_assert_msg(!yaml_read(&arena, bytes_of_string(yaml), "f", &value, &problem), "accepted:\n%.200s", yaml);
    assert_contains(problem.text, error);
    arena_release(&arena);
}

static const char *nested_lists(buffer_t *out, int depth)
{
    buffer_clear(out);
    for (int i = 0; i <= 2 * depth; i++) {
        buffer_add(out, i < depth ? "[" : i == depth ? "1" : "]");
    }
    return buffer_text(out);
}

START_TEST(plain_scalars_are_typed_and_quoted_ones_are_not)
{
    assert_reads_as("[1, -2.50, 1e3, True, FALSE, ~, Null, word]", "[1, -2.5, 1000, true, false, null, null, word]");
    assert_reads_as("['1', \"true\", '']", "[\"1\", \"true\", \"\"]");
}
END_TEST

START_TEST(only_true_and_false_are_booleans)
{
    assert_reads_as("[yes, no, on, off]", "[yes, no, on, off]");
}
END_TEST

START_TEST(keys_are_strings_as_written)
{
    assert_reads_as("{007: a, true: b}", "{\"007\": a, \"true\": b}");
}
END_TEST

START_TEST(file_without_content_is_nil)
{
    assert_reads_as("", "null");
    assert_reads_as("# nothing\n---\n", "null");
}
END_TEST

START_TEST(value_keeps_its_file_line_and_spelling)
{
    arena_t arena = {0};
    value_t root;
    problem_t problem;
    ck_assert(yaml_read(&arena, bytes_of_string("\xEF\xBB\xBF# spies\r\n\r\nname: 007"), "f", &root, &problem));
    const value_t *name = value_get(&root, "name");
    ck_assert_int_eq(name->integer, 7);
    ck_assert_str_eq(name->origin->file, "f");
    ck_assert_int_eq(name->origin->line, 3);
    ck_assert_str_eq(name->origin->written, "007");
    arena_release(&arena);
}
END_TEST

START_TEST(alias_repeats_the_latest_anchor_of_its_name)
{
    assert_reads_as("[&a [1], *a, &a 2, *a]", "[[1], [1], 2, 2]");
    assert_refused("a: 1\nb: *c\n", "f:2: no anchor &c");
    assert_refused("&a [*a]", "f:1: no anchor &a");
}
END_TEST

START_TEST(own_keys_win_over_merged_ones)
{
    assert_reads_as("- &base {a: 1, b: 2}\n- {<<: *base, a: 3}\n", "[{a: 1, b: 2}, {a: 3, b: 2}]");
    assert_refused("a: 1\n<<: 2\n", "f:2: << takes one map");
}
END_TEST

START_TEST(tabs_may_indent)
{
    assert_reads_as("a:\n\tb:\n\t\t- 1\n\tc: 2\n", "{a: {b: [1], c: 2}}");
}
END_TEST

START_TEST(tabs_whose_width_matters_are_refused)
{
    assert_refused("a:\n    b:\n\tc: 1\n", "f:3: the meaning depends on how wide a tab is");
}
END_TEST

START_TEST(what_could_be_misread_is_refused_with_its_line)
{
    assert_refused("a: 1\nb: 2\na: 3\n", "f:3: the key \"a\" is given twice");
    assert_refused("a: 1\n[b]: 2\n", "f:2: a key must be a word");
    assert_refused("a: 1\nb: !!str 2\n", "f:2: YAML tags");
    assert_refused("a: !set [1]\n", "f:1: YAML tags");
    assert_refused("a: 1\n---\nb: 2\n", "f:3: a second YAML document");
    assert_refused("a: \"x\\0y\"\n", "f:1: text cannot hold a zero character");
}
END_TEST

START_TEST(syntax_error_names_its_line)
{
    assert_refused("a:\xc2\xa0x\n\nb: 2\n", "f:3: bad YAML: a no-break space follows a colon");
    assert_refused("a: 1\nb: c: d\n", "f:2: bad YAML");
    assert_refused("a: 1\nb: \x01\n", "f:2: bad YAML");
    assert_refused("a: 1\nb: [1,\n  2\nc: 3\n", "that starts on line 2");
}
END_TEST

START_TEST(nesting_beyond_the_limit_is_refused)
{
    buffer_t text = {0};
    const char *deepest = nested_lists(&text, YAML_MAX_DEPTH);
    assert_reads_as(deepest, deepest);
    assert_refused(nested_lists(&text, YAML_MAX_DEPTH + 1), "nested deeper than the limit");
    buffer_release(&text);
}
END_TEST

START_TEST(aliases_count_towards_the_depth)
{
    buffer_t text = {0};
    buffer_add(&text, "- &a0 1\n");
    for (int i = 0; i < YAML_MAX_DEPTH; i++) {
        buffer_format(&text, "- &a%d [*a%d]\n", i + 1, i);
    }
    assert_refused(buffer_text(&text), "nested deeper than the limit");
    buffer_release(&text);
}
END_TEST

START_TEST(aliases_count_towards_the_values)
{
    buffer_t text = {0};
    buffer_add(&text, "- &a0 1\n");
    for (int i = 0; i < 12; i++) {
        buffer_format(&text, "- &a%d [*a%d, *a%d, *a%d, *a%d]\n", i + 1, i, i, i, i);
    }
    assert_refused(buffer_text(&text), "more than the limit of 500000 values");
    buffer_release(&text);
}
END_TEST

START_TEST(too_many_anchors_are_refused)
{
    buffer_t text = {0};
    for (int i = 0; i <= YAML_MAX_ANCHORS; i++) {
        buffer_format(&text, "- &a%d 1\n", i);
    }
    assert_refused(buffer_text(&text), "f:1001: more than the limit of 1000 anchors");
    buffer_release(&text);
}
END_TEST

START_TEST(error_in_a_flag_names_the_flag)
{
    arena_t arena = {0};
    value_t value;
    problem_t problem;
    ck_assert(yaml_read_flag(&arena, "12", "--set", &value, &problem));
    ck_assert_int_eq(value_int_or(&value, 0), 12);
    ck_assert(!yaml_read_flag(&arena, "[1,", "--set", &value, &problem));
    assert_contains(problem.text, "--set: bad YAML");
    arena_release(&arena);
}
END_TEST

START_TEST(file_beyond_the_limit_is_refused)
{
    arena_t arena = {0};
    value_t value;
    problem_t problem;
    ck_assert(!yaml_read_file(&arena, "/dev/zero", &value, &problem));
    ck_assert_str_eq(problem.text, "/dev/zero: larger than the limit of 4 MiB");
    arena_release(&arena);
}
END_TEST

UNIT_TESTS(plain_scalars_are_typed_and_quoted_ones_are_not, only_true_and_false_are_booleans,
           keys_are_strings_as_written, file_without_content_is_nil, value_keeps_its_file_line_and_spelling,
           alias_repeats_the_latest_anchor_of_its_name, own_keys_win_over_merged_ones, tabs_may_indent,
           tabs_whose_width_matters_are_refused, what_could_be_misread_is_refused_with_its_line,
           syntax_error_names_its_line, nesting_beyond_the_limit_is_refused, aliases_count_towards_the_depth,
           aliases_count_towards_the_values, too_many_anchors_are_refused, error_in_a_flag_names_the_flag,
           file_beyond_the_limit_is_refused)
