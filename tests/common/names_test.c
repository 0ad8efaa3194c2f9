#include <muster/names.h>

#include "support/unit.h"

static const char *const names[] = {"near", "far", "middle", "Far", "near"};

START_TEST(a_search_gives_the_first_match_or_else_the_count)
{
    ck_assert_uint_eq(names_find(names, 5, "near"), 0);
    ck_assert_uint_eq(names_find(names, 5, "Far"), 3);
    ck_assert_uint_eq(names_find(names, 5, "FAR"), 5);
    ck_assert_uint_eq(names_find_any_case(names, 5, "FAR"), 1);
    ck_assert_uint_eq(names_find_any_case(names, 2, "middle"), 2);
    ck_assert_uint_eq(names_find(NULL, 0, "near"), 0);
}
END_TEST

START_TEST(a_name_in_another_letter_case_is_a_repeat)
{
    ck_assert_uint_eq(names_find_repeat(names, 5), 3);
    ck_assert_uint_eq(names_find_repeat(names + 2, 3), 3);
}
END_TEST

UNIT_TESTS(a_search_gives_the_first_match_or_else_the_count, a_name_in_another_letter_case_is_a_repeat)
