#include <muster/problem.h>

#include "common/text.h"
#include "support/unit.h"

START_TEST(prefix_stands_before_the_cause_and_both_yield_false)
{
    problem_t problem;
    ck_assert(!problem_set(&problem, "%d%% lost", 5));
    ck_assert(!problem_prefix(&problem, "%s:%d: ", "a.yaml", 3));
    ck_assert_str_eq(problem.text, "a.yaml:3: 5% lost");
}
END_TEST

START_TEST(problem_may_quote_itself)
{
    problem_t problem;
    problem_write(&problem, "inner");
    problem_write(&problem, "outer (%s)", problem.text);
    ck_assert_str_eq(problem.text, "outer (inner)");
}
END_TEST

START_TEST(control_characters_are_escaped_once)
{
    problem_t problem;
    problem_write(&problem, "%s", "a\nb\x1B");
    problem_write_prefix(&problem, "x: ");
    ck_assert_str_eq(problem.text, "x: a\\nb\\u001b");
}
END_TEST

START_TEST(only_text_that_does_not_fit_ends_in_dots)
{
    problem_t problem;
    int room = (int)sizeof problem.text - 1;
    problem_write(&problem, "%*s", room, "end");
    ck_assert_str_eq(problem.text + room - 3, "end");
    problem_write(&problem, "%*s", room + 1, "end");
    ck_assert_str_eq(problem.text + room - 3, "...");
}
END_TEST

START_TEST(cut_splits_no_character)
{
    problem_t problem;
    for (int padding = 1015; padding < 1022; padding++) {
        problem_write(&problem, "%*s€€€€", padding, "");
        assert_contains(problem.text, "...");
        ck_assert(text_is_valid(bytes_of_string(problem.text)));
    }
}
END_TEST

UNIT_TESTS(prefix_stands_before_the_cause_and_both_yield_false, problem_may_quote_itself,
           control_characters_are_escaped_once, only_text_that_does_not_fit_ends_in_dots, cut_splits_no_character)
