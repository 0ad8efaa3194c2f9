#include "tests/fixture.h"

static size_t count_red_goals(rehearsal_t *drill)
{
    return as_goals(fixture_say(drill, "doc", "request", "goals", "{}"))->goals.count;
}

static const char *refused_claim(rehearsal_t *drill, const char *soldier, const char *claim)
{
    return fixture_refusal(fixture_say(drill, soldier, "request", "claim", claim));
}

START_TEST(a_goal_is_on_offer_only_while_someone_needs_it)
{
    rehearsal_t *drill = fixture_new(FIXTURE_CARE, NULL);
    fixture_body(drill, "red-1")->health = 50;
    fixture_body(drill, "blue-1")->health = fixture_body(drill, "doc")->health = 1;
    rehearsal_run(drill, 1);
    ck_assert_uint_eq(count_red_goals(drill), 3);
    assert_contains(refused_claim(drill, "doc", "{goal: heal}"), "heal has no patient now");
    fixture_body(drill, "red-1")->health = 49.9;
    rehearsal_run(drill, 1);
    ck_assert_uint_eq(count_red_goals(drill), 4);
    ck_assert_str_eq(fixture_detail(drill, "heal", "patient")->text, "red-1");
    assert_contains(refused_claim(drill, "red-2", "{goal: heal}"), "a goal for a medic");
    assert_contains(refused_claim(drill, "doc", "{goal: patrol}"), "a goal for a soldier");
    rehearsal_destroy(&drill);
}
END_TEST

START_TEST(a_medic_within_range_heals_to_full_health)
{
    rehearsal_t *drill = fixture_new(FIXTURE_CARE, NULL);
    fixture_put(drill, "red-1", 1);
    fixture_body(drill, "red-1")->health = 45;
    rehearsal_run(drill, 1);
    fixture_claim(drill, "doc", "heal");
    fixture_walk(drill, "doc", 1, 5);
    ck_assert_double_eq(fixture_body(drill, "red-1")->health, 45);
    fixture_walk(drill, "doc", 1, 1);
    ck_assert_double_eq(fixture_body(drill, "red-1")->health, 55);
    rehearsal_run(drill, 5);
    ck_assert_double_eq(fixture_body(drill, "red-1")->health, 100);
    ck_assert_int_eq(rehearsal_tally(drill, "teams.red.heals"), 1);
    ck_assert(!fixture_body(drill, "doc")->has_goal);
    rehearsal_destroy(&drill);
}
END_TEST

START_TEST(a_medic_revives_the_dead_where_they_lie)
{
    rehearsal_t *drill = fixture_new(FIXTURE_CARE, NULL);
    fixture_body(drill, "red-1")->place = (place_t){0, 1, 4.5}; /* out of range, but waypoint 0 is the nearer end */
    fixture_slay(drill, "red-1");
    rehearsal_run(drill, 1);
    fixture_claim(drill, "doc", "revive");
    rehearsal_t *fork = rehearsal_fork(drill);
    rehearsal_run(fork, 1);
    assert_at(fork, "red-1", 4.5, 0);
    ck_assert_double_eq(fixture_body(fork, "red-1")->health, 60);
    ck_assert_int_eq(rehearsal_tally(fork, "revivals"), 1);
    ck_assert_int_eq(rehearsal_tally(fork, "respawns"), 0);
    rehearsal_destroy(&fork);
    rehearsal_destroy(&drill);
}
END_TEST

START_TEST(a_goal_is_released_when_its_patient_is_beyond_its_help)
{
    rehearsal_t *drill = fixture_new(FIXTURE_CARE, NULL);
    fixture_put(drill, "red-1", 12);
    fixture_body(drill, "red-1")->health = 10;
    rehearsal_run(drill, 1);
    fixture_claim(drill, "doc", "heal");
    fixture_slay(drill, "red-1");
    rehearsal_run(drill, 1);
    ck_assert(!fixture_body(drill, "doc")->has_goal);
    fixture_claim(drill, "doc", "revive");
    ck_assert(fixture_body(drill, "doc")->has_goal);
    rehearsal_apply(drill, "{kill: red-1}");
    rehearsal_run(drill, 1);
    ck_assert(!fixture_body(drill, "doc")->has_goal);
    ck_assert_uint_eq(count_red_goals(drill), 3);
    rehearsal_destroy(&drill);
}
END_TEST

START_TEST(two_goals_never_share_a_patient)
{
    rehearsal_t *drill = fixture_new(FIXTURE_CARE, "settings.goals.more={type: heal, team: red}", NULL);
    fixture_body(drill, "red-1")->health = 10;
    rehearsal_run(drill, 2);
    ck_assert_uint_eq(count_red_goals(drill), 4);
    fixture_body(drill, "red-2")->health = 10;
    rehearsal_run(drill, 1);
    ck_assert_str_eq(fixture_detail(drill, "more", "patient")->text, "red-2");
    rehearsal_destroy(&drill);
}
END_TEST

UNIT_TESTS(a_goal_is_on_offer_only_while_someone_needs_it, a_medic_within_range_heals_to_full_health,
           a_medic_revives_the_dead_where_they_lie, a_goal_is_released_when_its_patient_is_beyond_its_help,
           two_goals_never_share_a_patient)
