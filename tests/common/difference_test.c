#include "common/difference.h"
#include "support/literal.h"

START_TEST(the_first_part_that_differs_is_named)
{
    static const char *const cases[][3] = {
        {"1", "2", "it is 1 here and 2 there"},
        {"{a: 1, b: [0, {c: 2}], d: 3}", "{a: 1, b: [0, {c: 5}], d: 4}", "b.1.c is 2 here and 5 there"},
        {"{a: [1]}", "{a: [1, 2]}", "a is [1] here and [1, 2] there"},
        {"{a: 1}", "{b: 1}", "it is {a: 1} here and {b: 1} there"},
        {"[0.3]", "[0.30000000000000004]", "0 is 0.3 here and 0.30000000000000004 there"},
    };
    arena_t arena = {0};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        value_t a = literal_sent(&arena, cases[i][0]);
        value_t b = literal_sent(&arena, cases[i][1]);
        buffer_t out = {0};
        difference_describe(&out, &a, "here", &b, "there");
        ck_assert_str_eq(buffer_text(&out), cases[i][2]);
        buffer_release(&out);
    }
    arena_release(&arena);
}
END_TEST

START_TEST(a_long_side_is_cut)
{
    arena_t arena = {0};
    value_t a = value_string(arena_format(&arena, "x%05000d", 1));
    value_t b = value_int(2);
    buffer_t out = {0};
    difference_describe(&out, &a, "here", &b, "there");
    assert_contains(buffer_text(&out), "000... here and 2 there");
    ck_assert_uint_lt(out.size, 400);
    buffer_release(&out);
    arena_release(&arena);
}
END_TEST

UNIT_TESTS(the_first_part_that_differs_is_named, a_long_side_is_cut)
