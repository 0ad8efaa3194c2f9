#include "support/unit.h"

#include <muster/alloc.h>
#include <muster/maths.h>
#include <muster/random.h>
#include <stdbool.h>

enum { SAMPLES = 5000 };

/* The C library's long double functions have at least 11 more bits, which makes them the reference. */
static bool is_within_one_unit(double value, long double reference)
{
    return fabsl(value - reference) <= nextafter(fabs(value), INFINITY) - fabs(value);
}

static double sine_of_both(double angle)
{
    double sine = 0, cosine = 0;
    maths_sincos(angle, &sine, &cosine);
    return sine;
}

static double cosine_of_both(double angle)
{
    double sine = 0, cosine = 0;
    maths_sincos(angle, &sine, &cosine);
    return cosine;
}

START_TEST(functions_of_one_number_are_within_one_unit_in_the_last_place)
{
    const struct {
        double (*ours)(double);
        long double (*reference)(long double);
        double low, high;
    } cases[] = {{maths_sin, sinl, -100, 100},    {maths_cos, cosl, -100, 100},      {maths_tan, tanl, -100, 100},
                 {sine_of_both, sinl, -100, 100}, {cosine_of_both, cosl, -100, 100}, {maths_asin, asinl, -1, 1},
                 {maths_acos, acosl, -1, 1},      {maths_atan, atanl, -9, 9},        {maths_sinh, sinhl, -9, 9},
                 {maths_cosh, coshl, -9, 9},      {maths_tanh, tanhl, -9, 9},        {maths_exp, expl, -99, 99},
                 {maths_exp2, exp2l, -99, 99},    {maths_expm1, expm1l, -2, 2},      {maths_log, logl, 0, 9},
                 {maths_log2, log2l, 0, 9},       {maths_log10, log10l, 0, 9},       {maths_log1p, log1pl, -1, 2},
                 {maths_cbrt, cbrtl, -99, 99}};
    random_t random = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        size_t misses = 0;
        for (size_t sample = 0; sample < SAMPLES; sample++) {
            double x = random_between(&random, cases[i].low, cases[i].high);
            misses += !is_within_one_unit(cases[i].ours(x), cases[i].reference(x));
        }
        ck_assert_msg(misses == 0, "case %zu", i);
    }
}
END_TEST

START_TEST(functions_of_two_numbers_are_within_one_unit_in_the_last_place)
{
    random_t random = {0};
    size_t misses = 0;
    for (size_t sample = 0; sample < SAMPLES; sample++) {
        double a = random_between(&random, -9, 9), b = random_between(&random, -9, 9);
        misses += !is_within_one_unit(maths_atan2(a, b), atan2l(a, b));
        misses += !is_within_one_unit(maths_hypot(a, b), hypotl(a, b));
        misses += !is_within_one_unit(maths_pow(fabs(a), b), powl(fabs(a), b));
    }
    ck_assert_uint_eq(misses, 0);
}
END_TEST

START_TEST(min_and_max_keep_the_first_of_two_zeros_and_pass_over_a_nan)
{
    ck_assert(maths_min(1, 2) == 1 && maths_min(2, 1) == 1 && maths_max(1, 2) == 2 && maths_max(2, 1) == 2);
    ck_assert(!signbit(maths_min(0.0, -0.0)) && signbit(maths_min(-0.0, 0.0)));
    ck_assert(!signbit(maths_max(0.0, -0.0)) && signbit(maths_max(-0.0, 0.0)));
    ck_assert(maths_min(NAN, 1) == 1 && maths_min(1, NAN) == 1 && maths_max(NAN, 1) == 1 && maths_max(1, NAN) == 1);
}
END_TEST

UNIT_TESTS(functions_of_one_number_are_within_one_unit_in_the_last_place,
           functions_of_two_numbers_are_within_one_unit_in_the_last_place,
           min_and_max_keep_the_first_of_two_zeros_and_pass_over_a_nan)
