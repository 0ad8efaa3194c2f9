#include "support/literal.h"

#include "ontology/json.h"

static void assert_written(value_t value, const char *json)
{
    buffer_t out = {0};
    json_write(&out, &value);
    ck_assert_str_eq(buffer_text(&out), json);
    buffer_release(&out);
}

START_TEST(json_keeps_kinds_order_and_every_digit)
{
    const char *json = "{\"z\": [1, 1.0, 0.1, 0.30000000000000004, null, true], \"a\": \"\\u00E9\\n\\\"\", \"m\": {}}";
    arena_t arena = {0};
    value_t value;
    ck_assert(json_read(&arena, json, &value, &(problem_t){""}));
    assert_value(&value, json);
    assert_written(value, json);
    arena_release(&arena);
}
END_TEST

START_TEST(what_json_lacks_is_still_written_as_json)
{
    assert_written(value_bytes((bytes_t){"\0\xfe", 2}), "\"00fe\"");
    assert_written(value_real(__builtin_inf()), "null");
    assert_written(value_string("\xff"), "\"\\\\xff\"");
}
END_TEST

START_TEST(bad_json_is_refused)
{
    const char *cases[] = {"", "{a: 1}", "[1] 2", "{\"a\": 1, \"a\": 2}", "\"\\u0000\"", "1e999"};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        problem_t problem;
        ck_assert(!json_read(&(arena_t){0}, cases[i], &(value_t){0}, &problem));
        assert_contains(problem.text, "not JSON");
    }
    problem_t problem;
    ck_assert(!json_read(&(arena_t){0}, "[\n\"\\u0000\"]", &(value_t){0}, &problem));
    ck_assert_str_eq(problem.text, "not JSON: a text has a zero byte, at line 2, column 8");
}
END_TEST

UNIT_TESTS(json_keeps_kinds_order_and_every_digit, what_json_lacks_is_still_written_as_json, bad_json_is_refused)
