#include <muster/random.h>

#include "support/unit.h"

#include <math.h>
#include <muster/alloc.h>

enum { DRAWS = 60000 };

/* Five standard deviations of a binomial count. */
static void assert_share(int count, double share)
{
    ck_assert_double_eq_tol(count, DRAWS * share, 5 * sqrt(DRAWS * share * (1 - share)));
}

START_TEST(stream_gives_the_published_splitmix64_values)
{
    random_t random = {.key = 1234567};
    ck_assert_uint_eq(random_bits(&random), 6457827717110365317U);
    ck_assert_uint_eq(random_bits(&random), 3203168211198807973U);
    ck_assert_uint_eq(random_bits(&random), 9817491932198370423U);
}
END_TEST

START_TEST(draw_depends_only_on_key_and_count)
{
    random_t from_start = {.key = 9};
    for (uint64_t drawn = 0; drawn < 10; drawn++) {
        random_t resumed = {.key = 9, .drawn = drawn};
        ck_assert_uint_eq(random_bits(&resumed), random_bits(&from_start));
    }
}
END_TEST

START_TEST(every_part_of_a_key_matters)
{
    const uint64_t keys[] = {random_key(1, "ab", 2, 3), random_key(-1, "ab", 2, 3), random_key(1, "ba", 2, 3),
                             random_key(1, "a", 2, 3),  random_key(1, "ab", 3, 3),  random_key(1, "ab", 2, 2),
                             random_key(1, "ab", 3, 2), random_key(2, "ab", 1, 3)};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        for (size_t j = 0; j < i; j++) {
            ck_assert_uint_ne(keys[i], keys[j]);
        }
    }
}
END_TEST

START_TEST(key_fits_a_signed_integer)
{
    for (int64_t tick = 0; tick < 100; tick++) {
        ck_assert_uint_le(random_key(INT64_MIN, "red", tick, 0), INT64_MAX);
    }
}
END_TEST

START_TEST(unit_is_uniform_below_one)
{
    random_t random = {.key = 1};
    int tenths[10] = {0};
    for (int i = 0; i < DRAWS; i++) {
        double unit = random_unit(&random);
        ck_assert(unit >= 0 && unit < 1);
        tenths[(int)(unit * 10)]++;
    }
    for (size_t i = 0; i < COUNT_OF(tenths); i++) {
        assert_share(tenths[i], 0.1);
    }
}
END_TEST

START_TEST(large_bound_has_no_modulo_bias)
{
    const uint64_t third = UINT64_C(1) << 62;
    random_t random = {.key = 2};
    int thirds[4] = {0};
    for (int i = 0; i < DRAWS; i++) {
        thirds[random_below(&random, 3 * third) / third]++;
    }
    assert_share(thirds[0], 1.0 / 3);
    assert_share(thirds[2], 1.0 / 3);
    ck_assert_int_eq(thirds[3], 0);
}
END_TEST

START_TEST(bound_of_zero_or_one_gives_zero)
{
    random_t random = {.key = 3};
    ck_assert_uint_eq(random_below(&random, 0), 0);
    ck_assert_uint_eq(random_below(&random, 1), 0);
}
END_TEST

UNIT_TESTS(stream_gives_the_published_splitmix64_values, draw_depends_only_on_key_and_count,
           every_part_of_a_key_matters, key_fits_a_signed_integer, unit_is_uniform_below_one,
           large_bound_has_no_modulo_bias, bound_of_zero_or_one_gives_zero)
