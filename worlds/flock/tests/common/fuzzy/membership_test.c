#include "common/fuzzy/membership.h"
#include "support/unit.h"

START_TEST(a_degree_is_linear_between_points_and_level_beyond_them)
{
    membership_t warm = {(vec2_t[]){{10, 0}, {20, 1}, {24, 1}, {32, 0.5}}, 4};
    const vec2_t expected[] = {{-1e300, 0}, {10, 0}, {12.5, 0.25}, {20, 1}, {22, 1}, {28, 0.75}, {32, 0.5}, {99, 0.5}};
    for (size_t i = 0; i < sizeof expected / sizeof *expected; i++) {
        ck_assert_double_eq(membership_degree(warm, expected[i].x), expected[i].y);
    }
    ck_assert_double_eq(membership_degree((membership_t){&(vec2_t){3, 0.4}, 1}, 7), 0.4);
}
END_TEST

START_TEST(a_function_needs_rising_values_and_degrees_from_0_to_1)
{
    problem_t problem;
    ck_assert(membership_check((membership_t){(vec2_t[]){{1, 0}, {2, 1}}, 2}, &problem));
    ck_assert(!membership_check((membership_t){(vec2_t[]){{1, 0}, {1, 1}}, 2}, &problem));
    assert_contains(problem.text, "must rise");
    ck_assert(!membership_check((membership_t){(vec2_t[]){{1, 0}, {2, 1.5}}, 2}, &problem));
    assert_contains(problem.text, "not 1.5");
    ck_assert(!membership_check((membership_t){&(vec2_t){1, -1}, 1}, &problem));
    ck_assert(!membership_check((membership_t){0}, &problem));
}
END_TEST

START_TEST(a_blend_weighs_each_output_by_its_strength)
{
    weighted_mean_t blend = {0};
    weighted_mean_add(&blend, 50, 0);
    ck_assert_double_eq(weighted_mean_result(blend), 0);
    weighted_mean_add(&blend, 10, 0.75);
    weighted_mean_add(&blend, 50, 0.25);
    ck_assert_double_eq(weighted_mean_result(blend), 20);
}
END_TEST

UNIT_TESTS(a_degree_is_linear_between_points_and_level_beyond_them,
           a_function_needs_rising_values_and_degrees_from_0_to_1, a_blend_weighs_each_output_by_its_strength)
