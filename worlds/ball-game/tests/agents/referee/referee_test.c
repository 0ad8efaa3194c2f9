#include "tests/fixture.h"

static void bring_ball_to(rehearsal_t *run, const char *player, double x)
{
    fixture_place(run, player, x, 0);
    fixture_give_ball(run, player);
    rehearsal_run(run, 12);
}

START_TEST(a_goal_is_awarded_in_the_far_zone_alone_and_the_other_team_restarts)
{
    rehearsal_t *run = FIXTURE_SCRIPTED("settings.team_size=1");
    bring_ball_to(run, "red-1", -30);
    bring_ball_to(run, "red-1", 28.9);
    ck_assert_double_eq(rehearsal_measure(run, "goals"), 0);
    bring_ball_to(run, "red-1", 29);
    ck_assert_double_eq(rehearsal_measure(run, "teams.red.goals"), 1);
    ck_assert_double_eq(rehearsal_measure(run, "teams.blue.lead"), -1);
    ck_assert_uint_eq(fixture_incidents(run, INCIDENT_KIND_GOAL, "red-1"), 1);
    rehearsal_run(run, 25);
    ck_assert_int_eq(fixture_game(run)->state.period, PERIOD_STOPPED);
    rehearsal_run(run, 25);
    ck_assert_int_eq(fixture_game(run)->state.period, PERIOD_PLAYING);
    ck_assert_str_eq(fixture_carrier(run), "blue-1");
    ck_assert_double_lt(fixture_player(run, "red-1")->at.x, 0);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(the_match_ends_when_its_time_has_been_played)
{
    rehearsal_t *run = FIXTURE_SCRIPTED("settings.team_size=1", "settings.duration_s=5");
    bring_ball_to(run, "blue-1", -29);
    rehearsal_run(run, 1000);
    assert_value(rehearsal_metric(run, "period"), "over");
    assert_value(rehearsal_metric(run, "winner"), "blue");
    ck_assert_double_eq_tol(rehearsal_measure(run, "played_s"), 5.3, 0.31);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(play_waits_for_a_referee_who_is_down_and_a_fresh_one_takes_over)
{
    rehearsal_t *run = FIXTURE_SCRIPTED("settings.team_size=1");
    const ball_game_t *match = fixture_game(run);
    rehearsal_apply(run, "{kill: referee}");
    bring_ball_to(run, "red-1", 30);
    ck_assert_double_eq(rehearsal_measure(run, "played_s"), 0);
    ck_assert(ball_game_world.stage.awaits(fixture_game(run), match->referee));
    rehearsal_apply(run, "{restart: referee, fresh: true}");
    rehearsal_run(run, 12);
    ck_assert_double_eq(rehearsal_measure(run, "goals"), 1);
    ck_assert(!ball_game_world.stage.awaits(fixture_game(run), match->referee));
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(a_goal_is_awarded_in_the_far_zone_alone_and_the_other_team_restarts,
           the_match_ends_when_its_time_has_been_played,
           play_waits_for_a_referee_who_is_down_and_a_fresh_one_takes_over)
