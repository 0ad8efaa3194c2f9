#include "agents/walker/crisp.h"
#include "support/unit.h"

#include <muster/alloc.h>

START_TEST(a_walker_turns_to_the_free_side_and_waits_if_there_is_none)
{
    const struct {
        size_t count;
        double angles[3];
        flock_steering_t expected;
    } cases[] = {
        {0, {0}, {0, 1}},           /* nobody */
        {2, {-20, -80}, {45, 1}},   /* on the right only */
        {2, {20, 80}, {-45, 1}},    /* on the left only */
        {3, {20, 60, -80}, {0, 0}}, /* on both sides */
        {1, {0}, {-45, 1}},         /* dead ahead */
        {1, {-2}, {-45, 1}},        /* just dead ahead */
        {2, {2, -70}, {45, 1}},     /* dead ahead, and the right is taken */
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        flock_neighbour_t seen[] = {{0.1, cases[i].angles[0]}, {0.1, cases[i].angles[1]}, {0.1, cases[i].angles[2]}};
        flock_steering_t steering = steer_crisply(&(flock_crisp_rules_t){.turn = 45, .dead_ahead = 2},
                                                  &(flock_outlook_t){.neighbours = {seen, cases[i].count}});
        ck_assert_msg(steering.turn == cases[i].expected.turn && steering.pace == cases[i].expected.pace,
                      "case %zu: turn %g, pace %g", i, steering.turn, steering.pace);
    }
}
END_TEST

UNIT_TESTS(a_walker_turns_to_the_free_side_and_waits_if_there_is_none)
