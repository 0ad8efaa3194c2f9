#include "agents/walker/fuzzy.h"
#include "support/literal.h"

#include <muster/bind.h>

static const char written[] = "distance: {near: [[0, 1], [1, 0]], far: [[0, 0], [1, 1]]}\n"
                              "angle: {ahead: [[0, 1], [80, 0]], Aside: [[0, 0], [80, 1]]}\n"
                              "view: {ahead: 1, aside: 0.2}\n"
                              "rules:\n"
                              "  - {distance: near, angle: ahead, danger: 1, turn: 90}\n"
                              "  - {distance: near, angle: aside, danger: 0.2, turn: 10}\n"
                              "  - {distance: far, angle: ahead, danger: 0.4, turn: 30}\n";

static double turn_from(double turn_step, flock_neighbour_t *seen, size_t count)
{
    arena_t arena = {0};
    value_t value = literal_written(&arena, written);
    problem_t problem = {""};
    const flock_fuzzy_rules_t *given = bind_checked(&arena, FLOCK_FUZZY_RULES_TYPE, &value, "", &problem);
    rule_base_t rules;
    ck_assert_msg(given && rule_base_read(&arena, given, &rules, &(const char *){NULL}, &problem), "%s", problem.text);
    rules.turn_step = turn_step;
    flock_steering_t steering = steer_fuzzily(&rules, &(flock_outlook_t){.neighbours = {seen, count}});
    ck_assert_double_eq(steering.pace, 1);
    arena_release(&arena);
    return steering.turn;
}

/* Near is 0.6, far 0.4, ahead 0.75 and aside 0.25, so the rules fire at 0.6, 0.25 and 0.4. */
START_TEST(the_turn_is_the_weighted_mean_of_the_rules_and_leads_away)
{
    double expected = (0.6 * 90 + 0.25 * 10 + 0.4 * 30) / (0.6 + 0.25 + 0.4);
    ck_assert_double_eq_tol(turn_from(0.001, &(flock_neighbour_t){0.4, -20}, 1), expected, 0.001);
    ck_assert_double_eq_tol(turn_from(0.001, &(flock_neighbour_t){0.4, 20}, 1), -expected, 0.001);
    ck_assert_double_eq(turn_from(10, &(flock_neighbour_t){0.4, -20}, 1), 50);
    ck_assert_double_eq(turn_from(10, &(flock_neighbour_t){0, 0}, 1), -90);
    ck_assert_double_eq(turn_from(10, NULL, 0), 0);
}
END_TEST

START_TEST(the_view_shortens_towards_the_side)
{
    ck_assert_double_ne(turn_from(1, &(flock_neighbour_t){0.59, 40}, 1), 0);
    ck_assert_double_eq(turn_from(1, &(flock_neighbour_t){0.61, 40}, 1), 0);
    ck_assert_double_ne(turn_from(1, &(flock_neighbour_t){0.99, 0}, 1), 0);
}
END_TEST

START_TEST(the_most_dangerous_neighbour_decides_and_not_the_nearest)
{
    flock_neighbour_t seen[] = {{0, -80}, {0.5, 0}};
    ck_assert_double_eq(turn_from(1, seen, 1), 10);
    ck_assert_double_eq(turn_from(1, seen, 2), -60);
}
END_TEST

UNIT_TESTS(the_turn_is_the_weighted_mean_of_the_rules_and_leads_away, the_view_shortens_towards_the_side,
           the_most_dangerous_neighbour_decides_and_not_the_nearest)
