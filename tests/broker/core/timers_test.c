#include "broker/core/timers.h"
#include "support/unit.h"

#include <stdlib.h>

START_TEST(an_agent_is_named_once_at_the_soonest_of_its_notes_and_in_order)
{
    enum { COUNT = 3 * TIMERS_PAGE + 1 };
    agent_list_t due = {0};
    timers_t timers = {0};
    timers_grow(&timers, 3);
    timers_note(&timers, 2, 7);
    timers_grow(&timers, COUNT);
    timers_note(&timers, COUNT - 1, 5);
    timers_note(&timers, 1, 4);
    timers_note(&timers, 1, 9);
    timers_take(&timers, 3, &due);
    ck_assert_uint_eq(due.count, 0);
    timers_take(&timers, 6, &due);
    ck_assert(due.count == 2 && due.items[0] == 1 && due.items[1] == COUNT - 1);
    timers_take(&timers, 100, &due);
    ck_assert(due.count == 1 && due.items[0] == 2);
    timers_take(&timers, 100, &due);
    ck_assert_uint_eq(due.count, 0);
    free(due.items);
    timers_release(&timers);
}
END_TEST

UNIT_TESTS(an_agent_is_named_once_at_the_soonest_of_its_notes_and_in_order)
