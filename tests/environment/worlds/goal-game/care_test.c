#include "drill.h"

static size_t count_red_goals(rehearsal_t *drill)
{
    return as_goals(drill_say(drill, "doc", "request", "goals", "{}"))->goals.count;
}

static const char *refused_claim(rehearsal_t *drill, const char *soldier, const char *claim)
{
    return drill_refusal(drill_say(drill, soldier, "request", "claim", claim));
}

START_TEST(a_goal_is_on_offer_only_while_someone_needs_it)
{
    rehearsal_t *drill = drill_new(DRILL_CARE, NULL);
    drill_body(drill, "red-1")->health = 50;
    drill_body(drill, "blue-1")->health = drill_body(drill, "doc")->health = 1;
    rehearsal_run(drill, 1);
    ck_assert_uint_eq(count_red_goals(drill), 3);
    assert_contains(refused_claim(drill, "doc", "{goal: heal}"), "heal has no patient now");
    drill_body(drill, "red-1")->health = 49.9;
    rehearsal_run(drill, 1);
    ck_assert_uint_eq(count_red_goals(drill), 4);
    ck_assert_str_eq(drill_detail(drill, "heal", "patient")->text, "red-1");
    assert_contains(refused_claim(drill, "red-2", "{goal: heal}"), "a goal for a medic");
    assert_contains(refused_claim(drill, "doc", "{goal: patrol}"), "a goal for a soldier");
    rehearsal_destroy(&drill);
}
END_TEST

START_TEST(a_medic_within_range_heals_to_full_health)
{
    rehearsal_t *drill = drill_new(DRILL_CARE, NULL);
    drill_put(drill, "red-1", 1);
    drill_body(drill, "red-1")->health = 45;
    rehearsal_run(drill, 1);
    drill_claim(drill, "doc", "heal");
    drill_walk(drill, "doc", 1, 5);
    ck_assert_double_eq(drill_body(drill, "red-1")->health, 45);
    drill_walk(drill, "doc", 1, 1);
    ck_assert_double_eq(drill_body(drill, "red-1")->health, 55);
    rehearsal_run(drill, 5);
    ck_assert_double_eq(drill_body(drill, "red-1")->health, 100);
    ck_assert_int_eq(rehearsal_tally(drill, "teams.red.heals"), 1);
    ck_assert(!drill_body(drill, "doc")->has_goal);
    rehearsal_destroy(&drill);
}
END_TEST

START_TEST(a_medic_revives_the_dead_where_they_lie)
{
    rehearsal_t *drill = drill_new(DRILL_CARE, NULL);
    drill_body(drill, "red-1")->place = (place_t){0, 1, 4.5}; /* out of range, but waypoint 0 is the nearer end */
    drill_slay(drill, "red-1");
    rehearsal_run(drill, 1);
    drill_claim(drill, "doc", "revive");
    rehearsal_t *fork = rehearsal_fork(drill);
    rehearsal_run(fork, 1);
    assert_at(fork, "red-1", 4.5, 0);
    ck_assert_double_eq(drill_body(fork, "red-1")->health, 60);
    ck_assert_int_eq(rehearsal_tally(fork, "revivals"), 1);
    ck_assert_int_eq(rehearsal_tally(fork, "respawns"), 0);
    rehearsal_destroy(&fork);
    rehearsal_destroy(&drill);
}
END_TEST

START_TEST(a_goal_is_released_when_its_patient_is_beyond_its_help)
{
    rehearsal_t *drill = drill_new(DRILL_CARE, NULL);
    drill_put(drill, "red-1", 12);
    drill_body(drill, "red-1")->health = 10;
    rehearsal_run(drill, 1);
    drill_claim(drill, "doc", "heal");
    drill_slay(drill, "red-1");
    rehearsal_run(drill, 1);
    ck_assert(!drill_body(drill, "doc")->has_goal);
    drill_claim(drill, "doc", "revive");
    ck_assert(drill_body(drill, "doc")->has_goal);
    rehearsal_apply(drill, "{kill: red-1}");
    rehearsal_run(drill, 1);
    ck_assert(!drill_body(drill, "doc")->has_goal);
    ck_assert_uint_eq(count_red_goals(drill), 3);
    rehearsal_destroy(&drill);
}
END_TEST

START_TEST(two_goals_never_share_a_patient)
{
    rehearsal_t *drill = drill_new(DRILL_CARE, "settings.goals.more={type: heal, team: red}", NULL);
    drill_body(drill, "red-1")->health = 10;
    rehearsal_run(drill, 2);
    ck_assert_uint_eq(count_red_goals(drill), 4);
    drill_body(drill, "red-2")->health = 10;
    rehearsal_run(drill, 1);
    ck_assert_str_eq(drill_detail(drill, "more", "patient")->text, "red-2");
    rehearsal_destroy(&drill);
}
END_TEST

UNIT_TESTS(a_goal_is_on_offer_only_while_someone_needs_it, a_medic_within_range_heals_to_full_health,
           a_medic_revives_the_dead_where_they_lie, a_goal_is_released_when_its_patient_is_beyond_its_help,
           two_goals_never_share_a_patient)
