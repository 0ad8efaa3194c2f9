#include "tests/fixture.h"

static const casualties_t *red_casualties(rehearsal_t *run)
{
    return as_casualties(fixture_say(run, "red-spawn", "query-ref", "casualties", "{}"));
}

static const message_t *revive(rehearsal_t *run, const char *revival)
{
    return fixture_say(run, "red-spawn", "request", "revival", revival);
}

START_TEST(casualties_are_the_dead_of_the_team_that_are_not_down)
{
    rehearsal_t *run = fixture_new(NULL);
    fixture_kill(run, "blue-1");
    fixture_kill(run, "red-1");
    fixture_kill(run, "red-2");
    rehearsal_apply(run, "{kill: red-1}");
    const casualties_t *casualties = red_casualties(run);
    ck_assert_uint_eq(casualties->dead.count, 1);
    ck_assert_str_eq(casualties->dead.items[0], "red-2");
    ck_assert_int_eq(casualties->next_wave, 20);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_wave_brings_the_dead_back_at_the_spawn_in_full_health)
{
    rehearsal_t *run = fixture_new(NULL);
    fixture_put(run, "red-1", 18);
    fixture_kill(run, "red-1");
    rehearsal_run(run, 20);
    ck_assert_int_eq(revive(run, "{soldiers: [red-1, red-1]}")->performative, MUSTER_AGREE);
    rehearsal_run(run, 1);
    assert_at(run, "red-1", 0, 0);
    ck_assert_double_eq(fixture_body(run, "red-1")->health, 100);
    ck_assert_int_eq(rehearsal_tally(run, "teams.red.respawns"), 1);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(waves_keep_their_period_which_may_change)
{
    rehearsal_t *run = fixture_new(NULL);
    rehearsal_run(run, 19);
    assert_contains(fixture_refusal(revive(run, "{soldiers: []}")), "next wave is at tick 20");
    rehearsal_run(run, 6);
    ck_assert_int_eq(revive(run, "{soldiers: []}")->performative, MUSTER_AGREE);
    assert_contains(fixture_refusal(revive(run, "{soldiers: []}")), "next wave is at tick 45");
    rehearsal_apply(run, "{set: {settings.goals.red-base.respawn_s: 0.5}}");
    ck_assert_int_eq(red_casualties(run)->next_wave, 30);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_wave_that_names_anyone_wrongly_is_refused_whole)
{
    rehearsal_t *run = fixture_new(NULL);
    fixture_kill(run, "blue-1");
    fixture_kill(run, "red-1");
    fixture_kill(run, "red-3");
    rehearsal_apply(run, "{kill: red-3}");
    rehearsal_run(run, 20);
    assert_contains(fixture_refusal(revive(run, "{soldiers: [red-1, blue-1]}")), "blue-1 is no soldier of your team");
    assert_contains(fixture_refusal(revive(run, "{soldiers: [red-1, ghost]}")), "ghost is no soldier");
    assert_contains(fixture_refusal(revive(run, "{soldiers: [red-1, red-2]}")), "red-2 is alive");
    assert_contains(fixture_refusal(revive(run, "{soldiers: [red-1, red-3]}")), "red-3 is down");
    rehearsal_run(run, 1);
    ck_assert_int_eq(rehearsal_tally(run, "respawns"), 0);
    ck_assert_int_eq(red_casualties(run)->next_wave, 20);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_kill_between_the_wave_and_the_step_keeps_the_soldier_dead)
{
    rehearsal_t *run = fixture_new(NULL);
    fixture_kill(run, "red-1");
    rehearsal_run(run, 20);
    revive(run, "{soldiers: [red-1]}");
    rehearsal_apply(run, "{kill: red-1}");
    rehearsal_run(run, 1);
    ck_assert_int_eq(rehearsal_tally(run, "respawns"), 0);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(spawns_take_their_teams_spawn_goals_in_turn)
{
    rehearsal_t *run =
        fixture_new("agents.red-spawn.count=3", "settings.goals.tower={type: spawn, team: red, at: [0, 0, 40]}", NULL);
    assert_at(run, "red-spawn-2", 0, 40);
    ck_assert_str_eq(fixture_owner(run, "red-base"), "red-spawn-1");
    rehearsal_apply(run, "{kill: red-spawn-1}");
    ck_assert_str_eq(fixture_owner(run, "red-base"), "red-spawn-3");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_spawn_without_a_spawn_goal_is_refused)
{
    rehearsal_t *run = fixture_new("settings.goals.red-base.type=roam", "settings.starts={red: [0, 0, 0]}", NULL);
    assert_contains(fixture_refusal(revive(run, "{soldiers: []}")), "no spawn goal");
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(casualties_are_the_dead_of_the_team_that_are_not_down,
           a_wave_brings_the_dead_back_at_the_spawn_in_full_health, waves_keep_their_period_which_may_change,
           a_wave_that_names_anyone_wrongly_is_refused_whole,
           a_kill_between_the_wave_and_the_step_keeps_the_soldier_dead, spawns_take_their_teams_spawn_goals_in_turn,
           a_spawn_without_a_spawn_goal_is_refused)
