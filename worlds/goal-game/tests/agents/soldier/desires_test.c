#include "../shipped_roles.h"

/* red-1's answer to a call for a goal with these fields. */
static const message_t *answer_to(rehearsal_t *run, const char *fields)
{
    rehearsal_apply(run, arena_format(&run->arena,
                                      "{send: {to: red-1, performative: cfp, subject: goal, content: {name: g, %s}}}",
                                      fields));
    return rehearsal_last(run, "red-1", NULL, NULL);
}

static const char *first_choice(rehearsal_t *run)
{
    rehearsal_run(run, 3);
    return as_goal(rehearsal_last(run, "red-2", "cfp", "goal"))->name;
}

START_TEST(priority_comes_before_distance)
{
    rehearsal_t *run = fixture_with_roles(NULL);
    fixture_put(run, "red-2", 15);
    ck_assert_str_eq(first_choice(run), "flag");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(of_equal_priorities_the_nearest_is_chosen)
{
    rehearsal_t *run = fixture_with_roles("settings.goals.flag.priority=1", NULL);
    fixture_put(run, "red-2", 15);
    ck_assert_str_eq(first_choice(run), "patrol");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_busy_soldier_bids_only_for_a_higher_priority)
{
    rehearsal_t *run = fixture_with_roles(NULL);
    fixture_claim(run, "red-1", "patrol");
    rehearsal_run(run, 1);
    assert_contains(fixture_refusal(answer_to(run, "type: roam, team: red, priority: 1, target: 1")), "busy");
    const message_t *bid = answer_to(run, "type: roam, team: red, priority: 2, target: 1");
    ck_assert_int_eq(bid->performative, MUSTER_PROPOSE);
    rehearsal_destroy(&run);
}
END_TEST

/* A metre costs 1 + 10 / 10, so a health of 99 lasts for 49.5 m. */
START_TEST(a_soldier_too_weak_for_the_whole_trip_does_not_bid)
{
    rehearsal_t *run = fixture_with_roles("settings.fatigue_per_m=1", "settings.fatigue_per_s=10", NULL);
    rehearsal_run(run, 2);
    const message_t *bid = answer_to(run, "type: carry, team: red, priority: 1, target: 2, destination: 4");
    ck_assert_double_eq(as_bid(bid)->distance, 20);
    assert_contains(fixture_refusal(answer_to(run, "type: carry, team: red, priority: 1, target: 2, destination: 9")),
                    "too weak");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_goal_that_makes_no_sense_is_refused)
{
    rehearsal_t *run = fixture_with_roles(NULL);
    rehearsal_run(run, 2);
    assert_contains(fixture_refusal(answer_to(run, "type: roam, team: blue, priority: 1, target: 1")),
                    "no goal for me");
    assert_contains(fixture_refusal(answer_to(run, "type: spawn, team: red, priority: 1, target: 1")),
                    "no goal for me");
    assert_contains(fixture_refusal(answer_to(run, "type: roam, team: red, priority: 1, target: 25")), "no way");
    assert_contains(fixture_refusal(answer_to(run, "type: carry, team: red, priority: 1, target: 1, destination: 99")),
                    "no way");
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(priority_comes_before_distance, of_equal_priorities_the_nearest_is_chosen,
           a_busy_soldier_bids_only_for_a_higher_priority, a_soldier_too_weak_for_the_whole_trip_does_not_bid,
           a_goal_that_makes_no_sense_is_refused)
