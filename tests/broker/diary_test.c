#include "broker/diary.h"
#include "support/unit.h"

START_TEST(a_member_is_named_once_at_the_soonest_of_its_notes_and_in_order)
{
    enum { COUNT = 3 * DIARY_PAGE + 1 };
    size_t due[COUNT];
    diary_t diary = diary_new(COUNT);
    ck_assert_uint_eq(diary_take(&diary, 0, due), COUNT);
    diary_note(&diary, COUNT - 1, 5);
    diary_note(&diary, 2, 7);
    diary_note(&diary, 1, 4);
    diary_note(&diary, 1, 9);
    ck_assert_uint_eq(diary_take(&diary, 3, due), 0);
    ck_assert(diary_take(&diary, 6, due) == 2 && due[0] == 1 && due[1] == COUNT - 1);
    ck_assert(diary_take(&diary, 100, due) == 1 && due[0] == 2);
    ck_assert_uint_eq(diary_take(&diary, 100, due), 0);
    diary_release(&diary);
}
END_TEST

UNIT_TESTS(a_member_is_named_once_at_the_soonest_of_its_notes_and_in_order)
