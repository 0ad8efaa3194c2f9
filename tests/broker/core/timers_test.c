#include "broker/core/timers.h"
#include "support/unit.h"

START_TEST(an_agent_is_named_once_at_the_soonest_of_its_notes_and_in_order)
{
    enum { COUNT = 3 * TIMERS_PAGE + 1 };
    size_t due[COUNT];
    timers_t timers = timers_new(COUNT);
    ck_assert_uint_eq(timers_take(&timers, 0, due), COUNT);
    timers_note(&timers, COUNT - 1, 5);
    timers_note(&timers, 2, 7);
    timers_note(&timers, 1, 4);
    timers_note(&timers, 1, 9);
    ck_assert_uint_eq(timers_take(&timers, 3, due), 0);
    ck_assert(timers_take(&timers, 6, due) == 2 && due[0] == 1 && due[1] == COUNT - 1);
    ck_assert(timers_take(&timers, 100, due) == 1 && due[0] == 2);
    ck_assert_uint_eq(timers_take(&timers, 100, due), 0);
    timers_release(&timers);
}
END_TEST

UNIT_TESTS(an_agent_is_named_once_at_the_soonest_of_its_notes_and_in_order)
