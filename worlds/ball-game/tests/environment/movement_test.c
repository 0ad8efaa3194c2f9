#include "tests/fixture.h"

/* Where a player who starts at (-20, 10) in the lane y = 6 is after some time, while blue-1 has the ball at (9, 0). */
static vec2_t end_of(const char *player, const char *action, int64_t ticks)
{
    rehearsal_t *run = FIXTURE_SCRIPTED("agents.red.count=1", "agents.blue.count=2");
    fixture_place(run, "red-1", 30, 20);
    fixture_place(run, "blue-1", 9, 0);
    fixture_place(run, "blue-2", 30, -20);
    fixture_give_ball(run, "blue-1");
    if (strcmp(player, "blue-1") != 0) {
        fixture_place(run, player, -20, 10);
        fixture_player(run, player)->home.y = 6;
    }
    ck_assert_ptr_null(fixture_play(run, player, action));
    rehearsal_run(run, ticks);
    vec2_t end = fixture_player(run, player)->at;
    rehearsal_destroy(&run);
    return end;
}

START_TEST(each_movement_leads_where_it_should)
{
    ck_assert_double_eq(vec2_distance(end_of("red-1", "nothing", 200), (vec2_t){-20, 10}), 0);
    ck_assert_double_lt(vec2_distance(end_of("red-1", "chase", 100), (vec2_t){9, 0}), 2.5);
    ck_assert_double_lt(vec2_distance(end_of("red-1", "retreat", 200), (vec2_t){(9 - 29) / 2.0, 2}), 0.01);
    ck_assert_double_eq_tol(vec2_distance(end_of("blue-2", "support", 200), (vec2_t){9, 0}), 4, 0.5);
    ck_assert_double_lt(vec2_distance(end_of("blue-2", "run", 200), (vec2_t){-35, 6}), 0.01);
}
END_TEST

START_TEST(an_unopposed_carrier_runs_straight_at_its_own_speed)
{
    vec2_t way = vec2_sub(end_of("blue-1", "run", 60), end_of("blue-1", "run", 40));
    ck_assert_double_eq_tol(way.x, -5.5, 1e-9);
    ck_assert_double_eq(way.y, 0);
}
END_TEST

START_TEST(the_teams_line_up_alike_in_their_own_halves)
{
    rehearsal_t *run = FIXTURE_SCRIPTED("settings.team_size=7");
    const ball_game_t *match = fixture_game(run);
    for (size_t i = 0; i < match->count; i++) {
        vec2_t at = match->state.players.items[i].at;
        size_t twins = 0;
        for (size_t j = 0; j < match->count; j++) {
            twins += vec2_length(vec2_add(at, match->state.players.items[j].at)) == 0;
        }
        ck_assert_uint_eq(twins, 1);
        ck_assert_double_lt(at.x * side_forward(match->roster[i].side), 0);
    }
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(each_movement_leads_where_it_should, an_unopposed_carrier_runs_straight_at_its_own_speed,
           the_teams_line_up_alike_in_their_own_halves)
