#include <muster/toolkit/median.h>

#include "support/unit.h"

START_TEST(the_median_is_the_middle_number_or_the_mean_of_the_middle_two)
{
    ck_assert_double_eq(median_of((double[]){7}, 1), 7);
    ck_assert_double_eq(median_of((double[]){0.3, 100, -2, 0.1, 0.2}, 5), 0.2);
    ck_assert_double_eq(median_of((double[]){9, 1, 4, 2}, 4), 3);
}
END_TEST

UNIT_TESTS(the_median_is_the_middle_number_or_the_mean_of_the_middle_two)
