#include "support/unit.h"

#include <muster/progress.h>

static void assert_bar(double done, double total, const char *expected)
{
    buffer_t out = {0};
    progress_add_bar(&out, done, total, 4);
    ck_assert_str_eq(buffer_text(&out), expected);
    buffer_release(&out);
}

START_TEST(a_place_fills_once_its_share_is_done)
{
    assert_bar(0, 100, "[....]");
    assert_bar(24, 100, "[....]");
    assert_bar(25, 100, "[#...]");
    assert_bar(0.99, 1, "[###.]");
    assert_bar(7, 7, "[####]");
}
END_TEST

UNIT_TESTS(a_place_fills_once_its_share_is_done)
