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
    assert_reads_as("[0xff, -0X10, 007, 1.0e-05, 1e-05, .inf, -.INF, .nan]",
                    "[255, -16, 7, 1e-05, 1e-05, inf, -inf, nan]");
    assert_reads_as("[0x, 0xfg, 0x10000000000000000, '0xff']", "[0x, 0xfg, 0x10000000000000000, \"0xff\"]");
    assert_reads_as("['1', \"true\", '']", "[\"1\", \"true\", \"\"]");
}
END_TEST

START_TEST(nan_and_infinity_are_numbers_in_json_and_text_in_yaml)
{
    assert_reads_as("{\"a\": [NaN, Infinity, -Infinity, \"NaN\"], b: [NaN, Infinity]}",
                    "{a: [nan, inf, -inf, NaN], b: [NaN, Infinity]}");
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
    assert_refused("a: 1\n<<: 2\n", "f:2: << takes a map or a list of maps");
}
END_TEST

/* The example of yaml.org/type/merge.html, whose maps are all equal. */
START_TEST(earlier_maps_of_a_merge_list_win_over_later_ones)
{
    assert_reads_as(
        "- [&center {x: 1, y: 2}, &left {x: 0, y: 2}, &big {r: 10}, &small {r: 1}]\n"
        "- {<<: [*center, *big]}\n"
        "- {<<: [*big, *left, *small], x: 1}\n"
        "- {!!merge <<: [], x: 1}\n",
        "[[{x: 1, y: 2}, {x: 0, y: 2}, {r: 10}, {r: 1}], {x: 1, y: 2, r: 10}, {x: 1, r: 10, y: 2}, {x: 1}]");
    assert_refused("a: &a {}\n<<: [*a, 2]\n", "f:2: << takes a map or a list of maps");
}
END_TEST

START_TEST(standard_tag_decides_the_kind)
{
    assert_reads_as("!!map {? !!str 1 : !!seq [!!str 2, !!str true, !!str , !!int '3', !!bool \"True\", !!null '']}",
                    "{\"1\": [\"2\", \"true\", \"\", 3, true, null]}");
    assert_reads_as("[&a !!str 1, *a, !<tag:yaml.org,2002:int> '0x10']", "[\"1\", \"1\", 16]");
    arena_t arena = {0};
    value_t value;
    ck_assert(yaml_read_flag(&arena, "!!float 2", "--set", &value, &(problem_t){""}));
    ck_assert(value.kind == VALUE_REAL && value.real == 2);
    arena_release(&arena);
}
END_TEST

START_TEST(tag_that_is_unknown_or_does_not_fit_is_refused)
{
    assert_refused("a: 1\nb: !!int 2.5\n", "f:2: !!int takes a whole number");
    assert_refused("a: !!bool yes\n", "f:1: !!bool takes true or false");
    assert_refused("a: !!str [1]\n", "f:1: !!str takes text");
    assert_refused("a: !!map [1]\n", "f:1: !!map takes a map");
    assert_refused("a: !!set {b}\n", "f:1: the tag !!set is not read");
    assert_refused("a: !!binary aGk=\n", "f:1: the tag !!binary is not read");
    assert_refused("a: !!python/tuple [1]\n", "f:1: the tag !!python/tuple is not read");
    assert_refused("a: ! hit_red\n", "f:1: YAML tags");
}
END_TEST

START_TEST(surrogate_pair_is_one_character_within_double_quotes_only)
{
    assert_reads_as("{\"\\ud83d\\ude00\": \"a\\uD834\\uDD1E\\udbff\\udfff\\u00e9\\/\"}",
                    "{\"\U0001F600\": \"a\U0001D11E\U0010FFFF\u00e9/\"}");
    assert_reads_as("\"\\\\\\ud83d\\ude00 \\\\ud83d \\\\0\"", "\"\\\\\U0001F600 \\\\ud83d \\\\0\"");
    assert_reads_as("- '\\ud83d\\ude00'\n- c:\\0\\\\0\\00\\ud800\\\n",
                    "[\"\\\\ud83d\\\\ude00\", \"c:\\\\0\\\\\\\\0\\\\00\\\\ud800\\\\\"]");
    assert_refused("a: 1\nb: \"\\ud83d\"\n", "f:2: text cannot hold a zero character, or half of a surrogate pair");
    assert_refused("a: \"\\ude00\\ud83d\"\n", "half of a surrogate pair");
    assert_refused("a: \"\\0ud83d\\0ude00\"\n", "a zero character");
}
END_TEST

START_TEST(tabs_may_indent)
{
    assert_reads_as("a:\n\tb:\n\t\t- 1\n\tc: 2\n", "{a: {b: [1], c: 2}}");
    assert_reads_as("a:\n  b: 1\n\tc: 2\n", "{a: {b: 1, c: 2}}");
    assert_reads_as("a:\n    b: 1\n\tc: 2\n", "{a: {b: 1, c: 2}}");
    assert_reads_as("a:\n        b: 1\n\tc: 2\n", "{a: {b: 1, c: 2}}");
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

START_TEST(anchors_and_merged_keys_have_no_limit_of_their_own)
{
    enum { MANY = 20000 };
    buffer_t text = {0};
    buffer_add(&text, "<<:\n");
    for (int i = 0; i < MANY; i++) {
        buffer_format(&text, "- &id%d {k%d: %d, last: %d}\n- *id%d\n", i, i, i, i, i / 2);
    }
    arena_t arena = {0};
    value_t value;
    ck_assert(yaml_read(&arena, buffer_bytes(&text), "f", &value, &(problem_t){""}));
    ck_assert_uint_eq(value.count, MANY + 1);
    ck_assert_int_eq(value_get(&value, "k12345")->integer, 12345);
    ck_assert_int_eq(value_get(&value, "last")->integer, 0);
    arena_release(&arena);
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

UNIT_TESTS(plain_scalars_are_typed_and_quoted_ones_are_not, nan_and_infinity_are_numbers_in_json_and_text_in_yaml,
           only_true_and_false_are_booleans, keys_are_strings_as_written, file_without_content_is_nil,
           value_keeps_its_file_line_and_spelling, alias_repeats_the_latest_anchor_of_its_name,
           own_keys_win_over_merged_ones, tabs_may_indent, tabs_whose_width_matters_are_refused,
           what_could_be_misread_is_refused_with_its_line, syntax_error_names_its_line,
           nesting_beyond_the_limit_is_refused, aliases_count_towards_the_depth, aliases_count_towards_the_values,
           anchors_and_merged_keys_have_no_limit_of_their_own, earlier_maps_of_a_merge_list_win_over_later_ones,
           standard_tag_decides_the_kind, tag_that_is_unknown_or_does_not_fit_is_refused,
           surrogate_pair_is_one_character_within_double_quotes_only, error_in_a_flag_names_the_flag,
           file_beyond_the_limit_is_refused)
