#include "experiments/study/student.h"
#include "support/unit.h"

#include <math.h>

START_TEST(the_distribution_matches_the_printed_tables)
{
    static const struct {
        size_t freedom;
        double t;
    } two_sided_95[] = {{1, 12.706}, {2, 4.303}, {3, 3.182}, {4, 2.776}, {9, 2.262}, {30, 2.042}, {100000, 1.960}};
    for (size_t i = 0; i < sizeof two_sided_95 / sizeof *two_sided_95; i++) {
        ck_assert_double_eq_tol(student_within(-two_sided_95[i].t, two_sided_95[i].freedom), 0.95, 1e-4);
    }
}
END_TEST

START_TEST(an_interval_passes_over_missing_values)
{
    estimate_t estimate = student_estimate((double[]){1, 2, NAN, 3, 4, 5}, 6);
    ck_assert_uint_eq(estimate.count, 5);
    ck_assert_double_eq(estimate.mean, 3);
    ck_assert_double_eq_tol(estimate.high, 3 + 2.776 * sqrt(2.5 / 5), 1e-3);
}
END_TEST

START_TEST(one_value_has_a_mean_and_no_interval)
{
    estimate_t estimate = student_estimate((double[]){7}, 1);
    ck_assert_double_eq(estimate.mean, 7);
    ck_assert_double_nan(estimate.low);
}
END_TEST

UNIT_TESTS(the_distribution_matches_the_printed_tables, an_interval_passes_over_missing_values,
           one_value_has_a_mean_and_no_interval)
