#include "common/text.h"

#include "support/unit.h"

#include <math.h>
#include <muster/random.h>
#include <stdlib.h>

#define BYTES(literal) ((bytes_t){(literal), sizeof(literal) - 1})

static void assert_prints_as(bytes_t text, const char *expected)
{
    buffer_t out = {0};
    text_add_printable(&out, text);
    ck_assert_str_eq(buffer_text(&out), expected);
    buffer_release(&out);
}

static const char *spelling_of(buffer_t *out, double number)
{
    buffer_clear(out);
    text_add_real(out, number);
    return buffer_text(out);
}

START_TEST(valid_text_is_well_formed_utf8_without_zeros)
{
    ck_assert(text_is_valid(BYTES("aç€\xF4\x8F\xBF\xBF")));
    ck_assert(!text_is_valid(BYTES("a\0")));
    ck_assert_msg(!text_is_valid(BYTES("\x80")), "stray continuation");
    ck_assert_msg(!text_is_valid(BYTES("\xE2\x82")), "cut short");
    ck_assert_msg(!text_is_valid(BYTES("\xC0\xAF")), "overlong");
    ck_assert_msg(!text_is_valid(BYTES("\xED\xA0\x80")), "surrogate");
    ck_assert_msg(!text_is_valid(BYTES("\xF4\x90\x80\x80")), "beyond U+10FFFF");
}
END_TEST

START_TEST(whatever_steers_a_terminal_is_escaped)
{
    assert_prints_as(BYTES("ç €"), "ç €");
    assert_prints_as(BYTES("\n\t\x1B\0\x7F"), "\\n\\t\\u001b\\u0000\\u007f");
    assert_prints_as(BYTES("\xC2\x9B\xE2\x80\xAE\xE2\x80\xAC"), "\\u009b\\u202e\\u202c");
    assert_prints_as(BYTES("\xFFx\xE2\x82"), "\\xffx\\xe2\\x82");
}
END_TEST

START_TEST(cut_splits_no_character)
{
    const size_t expected[] = {0, 1, 1, 1, 4, 5, 5};
    for (size_t limit = 0; limit <= 6; limit++) {
        ck_assert_uint_eq(text_cut(BYTES("a€b"), limit), expected[limit]);
    }
}
END_TEST

START_TEST(integer_is_the_whole_text_and_fits)
{
    int64_t number = 0;
    ck_assert(text_to_int("-9223372036854775808", &number) && number == INT64_MIN);
    ck_assert(text_to_int("010", &number) && number == 10);
    const char *const bad[] = {"", " 1", "1 ", "1.0", "0x10", "-", "9223372036854775808", NULL};
    for (size_t i = 0; bad[i]; i++) {
        ck_assert_msg(!text_to_int(bad[i], &number), "accepted \"%s\"", bad[i]);
    }
}
END_TEST

START_TEST(real_is_decimal_and_finite)
{
    double number = 0;
    ck_assert(text_to_real("-2.5e2", &number) && number == -250);
    ck_assert(text_to_real(".5", &number) && number == 0.5);
    const char *const bad[] = {"", " 1", "1,5", "1e", "0x1p3", "nan", "inf", "1e999", NULL};
    for (size_t i = 0; bad[i]; i++) {
        ck_assert_msg(!text_to_real(bad[i], &number), "accepted \"%s\"", bad[i]);
    }
}
END_TEST

START_TEST(real_is_written_short_and_reads_back)
{
    buffer_t out = {0};
    ck_assert_str_eq(spelling_of(&out, 0.1), "0.1");
    ck_assert_str_eq(spelling_of(&out, 30), "30");
    ck_assert_str_eq(spelling_of(&out, 0.1 + 0.2), "0.30000000000000004");
    random_t random = {.key = 1};
    for (int exponent = -1000; exponent <= 1000; exponent++) {
        double number = ldexp(random_unit(&random), exponent);
        ck_assert_double_eq(strtod(spelling_of(&out, number), NULL), number);
    }
    buffer_release(&out);
}
END_TEST

UNIT_TESTS(valid_text_is_well_formed_utf8_without_zeros, whatever_steers_a_terminal_is_escaped, cut_splits_no_character,
           integer_is_the_whole_text_and_fits, real_is_decimal_and_finite, real_is_written_short_and_reads_back)
