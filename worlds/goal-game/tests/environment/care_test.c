#include "tests/fixture.h"

static size_t count_red_goals(rehearsal_t *run)
{
    return as_goals(fixture_say(run, "doc", "request", "goals", "{}"))->goals.count;
}

static const char *refused_claim(rehearsal_t *run, const char *soldier, const char *claim)
{
    return fixture_refusal(fixture_say(run, soldier, "request", "claim", claim));
}

START_TEST(a_goal_is_on_offer_only_while_someone_needs_it)
{
    rehearsal_t *run = fixture_new(FIXTURE_CARE, NULL);
    fixture_body(run, "red-1")->health = 50;
    fixture_body(run, "blue-1")->health = fixture_body(run, "doc")->health = 1;
    rehearsal_run(run, 1);
    ck_assert_uint_eq(count_red_goals(run), 3);
    assert_contains(refused_claim(run, "doc", "{goal: heal}"), "heal has no patient now");
    fixture_body(run, "red-1")->health = 49.9;
    rehearsal_run(run, 1);
    ck_assert_uint_eq(count_red_goals(run), 4);
    ck_assert_str_eq(fixture_detail(run, "heal", "patient")->text, "red-1");
    assert_contains(refused_claim(run, "red-2", "{goal: heal}"), "a goal for a medic");
    assert_contains(refused_claim(run, "doc", "{goal: patrol}"), "a goal for a soldier");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_medic_within_range_heals_to_full_health)
{
    rehearsal_t *run = fixture_new(FIXTURE_CARE, NULL);
    fixture_put(run, "red-1", 1);
    fixture_body(run, "red-1")->health = 45;
    rehearsal_run(run, 1);
    fixture_claim(run, "doc", "heal");
    fixture_walk(run, "doc", 1, 5);
    ck_assert_double_eq(fixture_body(run, "red-1")->health, 45);
    fixture_walk(run, "doc", 1, 1);
    ck_assert_double_eq(fixture_body(run, "red-1")->health, 55);
    rehearsal_run(run, 5);
    ck_assert_double_eq(fixture_body(run, "red-1")->health, 100);
    ck_assert_int_eq(rehearsal_tally(run, "teams.red.heals"), 1);
    ck_assert(!fixture_body(run, "doc")->has_goal);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_medic_revives_the_dead_where_they_lie)
{
    rehearsal_t *run = fixture_new(FIXTURE_CARE, NULL);
    fixture_body(run, "red-1")->place = (place_t){0, 1, 4.5}; /* out of range, but waypoint 0 is the nearer end */
    fixture_kill(run, "red-1");
    rehearsal_run(run, 1);
    fixture_claim(run, "doc", "revive");
    rehearsal_t *fork = rehearsal_fork(run);
    rehearsal_run(fork, 1);
    assert_at(fork, "red-1", 4.5, 0);
    ck_assert_double_eq(fixture_body(fork, "red-1")->health, 60);
    ck_assert_int_eq(rehearsal_tally(fork, "revivals"), 1);
    ck_assert_int_eq(rehearsal_tally(fork, "respawns"), 0);
    rehearsal_destroy(&fork);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_goal_is_released_when_its_patient_is_beyond_its_help)
{
    rehearsal_t *run = fixture_new(FIXTURE_CARE, NULL);
    fixture_put(run, "red-1", 12);
    fixture_body(run, "red-1")->health = 10;
    rehearsal_run(run, 1);
    fixture_claim(run, "doc", "heal");
    fixture_kill(run, "red-1");
    rehearsal_run(run, 1);
    ck_assert(!fixture_body(run, "doc")->has_goal);
    fixture_claim(run, "doc", "revive");
    ck_assert(fixture_body(run, "doc")->has_goal);
    rehearsal_apply(run, "{kill: red-1}");
    rehearsal_run(run, 1);
    ck_assert(!fixture_body(run, "doc")->has_goal);
    ck_assert_uint_eq(count_red_goals(run), 3);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(two_goals_never_share_a_patient)
{
    rehearsal_t *run = fixture_new(FIXTURE_CARE, "settings.goals.more={type: heal, team: red}", NULL);
    fixture_body(run, "red-1")->health = 10;
    rehearsal_run(run, 2);
    ck_assert_uint_eq(count_red_goals(run), 4);
    fixture_body(run, "red-2")->health = 10;
    rehearsal_run(run, 1);
    ck_assert_str_eq(fixture_detail(run, "more", "patient")->text, "red-2");
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(a_goal_is_on_offer_only_while_someone_needs_it, a_medic_within_range_heals_to_full_health,
           a_medic_revives_the_dead_where_they_lie, a_goal_is_released_when_its_patient_is_beyond_its_help,
           two_goals_never_share_a_patient)
