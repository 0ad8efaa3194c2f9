#include "../troops.h"

/* red-1's answer to a call for a goal with these fields. */
static const message_t *answer_to(rehearsal_t *drill, const char *fields)
{
    rehearsal_apply(drill, arena_format(&drill->arena,
                                        "{send: {to: red-1, performative: cfp, subject: goal, content: {name: g, %s}}}",
                                        fields));
    return rehearsal_last(drill, "red-1", NULL, NULL);
}

static const char *first_choice(rehearsal_t *drill)
{
    rehearsal_run(drill, 3);
    return as_goal(rehearsal_last(drill, "red-2", "cfp", "goal"))->name;
}

START_TEST(priority_comes_before_distance)
{
    rehearsal_t *drill = troops_new(NULL);
    fixture_put(drill, "red-2", 15);
    ck_assert_str_eq(first_choice(drill), "flag");
    rehearsal_destroy(&drill);
}
END_TEST

START_TEST(of_equal_priorities_the_nearest_is_chosen)
{
    rehearsal_t *drill = troops_new("settings.goals.flag.priority=1", NULL);
    fixture_put(drill, "red-2", 15);
    ck_assert_str_eq(first_choice(drill), "patrol");
    rehearsal_destroy(&drill);
}
END_TEST

START_TEST(a_busy_soldier_bids_only_for_a_higher_priority)
{
    rehearsal_t *drill = troops_new(NULL);
    fixture_claim(drill, "red-1", "patrol");
    rehearsal_run(drill, 1);
    assert_contains(fixture_refusal(answer_to(drill, "type: roam, team: red, priority: 1, target: 1")), "busy");
    const message_t *bid = answer_to(drill, "type: roam, team: red, priority: 2, target: 1");
    ck_assert_int_eq(bid->performative, MUSTER_PROPOSE);
    rehearsal_destroy(&drill);
}
END_TEST

/* A metre costs 1 + 10 / 10, so a health of 99 lasts for 49.5 m. */
START_TEST(a_soldier_too_weak_for_the_whole_trip_does_not_bid)
{
    rehearsal_t *drill = troops_new("settings.fatigue_per_m=1", "settings.fatigue_per_s=10", NULL);
    rehearsal_run(drill, 2);
    const message_t *bid = answer_to(drill, "type: carry, team: red, priority: 1, target: 2, destination: 4");
    ck_assert_double_eq(as_bid(bid)->distance, 20);
    assert_contains(fixture_refusal(answer_to(drill, "type: carry, team: red, priority: 1, target: 2, destination: 9")),
                    "too weak");
    rehearsal_destroy(&drill);
}
END_TEST

START_TEST(a_goal_that_makes_no_sense_is_refused)
{
    rehearsal_t *drill = troops_new(NULL);
    rehearsal_run(drill, 2);
    assert_contains(fixture_refusal(answer_to(drill, "type: roam, team: blue, priority: 1, target: 1")),
                    "no goal for me");
    assert_contains(fixture_refusal(answer_to(drill, "type: spawn, team: red, priority: 1, target: 1")),
                    "no goal for me");
    assert_contains(fixture_refusal(answer_to(drill, "type: roam, team: red, priority: 1, target: 25")), "no way");
    assert_contains(
        fixture_refusal(answer_to(drill, "type: carry, team: red, priority: 1, target: 1, destination: 99")), "no way");
    rehearsal_destroy(&drill);
}
END_TEST

UNIT_TESTS(priority_comes_before_distance, of_equal_priorities_the_nearest_is_chosen,
           a_busy_soldier_bids_only_for_a_higher_priority, a_soldier_too_weak_for_the_whole_trip_does_not_bid,
           a_goal_that_makes_no_sense_is_refused)
