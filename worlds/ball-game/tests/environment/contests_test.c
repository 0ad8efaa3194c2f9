#include "tests/fixture.h"

#define SURE "{closest: 1, farthest: 1}"
enum { TRIALS = 600 };

static void assert_share(size_t successes, double chance)
{
    ck_assert_double_eq_tol((double)successes, TRIALS * chance, 3 * sqrt(TRIALS * chance * (1 - chance)) + 0.5);
}

static size_t count_tackles_from(double distance)
{
    rehearsal_t *run = FIXTURE_SCRIPTED("settings.team_size=1");
    for (int i = 0; i < TRIALS; i++) {
        fixture_place(run, "red-1", 0, 0);
        fixture_place(run, "blue-1", distance, 0);
        fixture_give_ball(run, "red-1");
        fixture_play(run, "blue-1", "tackle");
        rehearsal_run(run, 1);
    }
    size_t won = fixture_incidents(run, INCIDENT_KIND_TACKLE_SUCCEEDED, "blue-1");
    ck_assert_uint_eq(fixture_incidents(run, INCIDENT_KIND_BROUGHT_DOWN, "red-1"), won);
    ck_assert_uint_eq(fixture_incidents(run, INCIDENT_KIND_TACKLE_FAILED, "blue-1"), TRIALS - won);
    ck_assert_uint_eq(fixture_incidents(run, INCIDENT_KIND_ESCAPED, "red-1"), TRIALS - won);
    ck_assert_double_eq(rehearsal_measure(run, "tackles"), TRIALS);
    ck_assert_double_eq(rehearsal_measure(run, "teams.blue.tackles_won"), won);
    rehearsal_destroy(&run);
    return won;
}

START_TEST(a_tackles_chance_falls_with_distance_and_ends_at_its_reach)
{
    assert_share(count_tackles_from(0), 0.8);
    assert_share(count_tackles_from(1.25), 0.6);
    assert_share(count_tackles_from(2.5), 0.4);
    ck_assert_uint_eq(count_tackles_from(2.51), 0);
}
END_TEST

START_TEST(a_tackled_player_falls_loses_the_ball_and_must_get_up_first)
{
    rehearsal_t *run = FIXTURE_SCRIPTED("settings.team_size=1", "settings.tackle=" SURE);
    fixture_place(run, "red-1", 0, 0);
    fixture_place(run, "blue-1", 2, 0);
    fixture_give_ball(run, "red-1");
    fixture_play(run, "blue-1", "tackle");
    rehearsal_run(run, 1);
    ck_assert_str_eq(fixture_carrier(run), "");
    assert_contains(fixture_play(run, "red-1", "get_ball"), "the mode \"fallen\" has no action \"get_ball\"");
    ck_assert_ptr_null(fixture_play(run, "red-1", "get_up"));
    rehearsal_run(run, 15);
    ck_assert(fixture_player(run, "red-1")->fallen);
    rehearsal_run(run, 1);
    ck_assert(!fixture_player(run, "red-1")->fallen);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_draw_and_not_a_name_settles_who_gets_a_free_ball)
{
    rehearsal_t *run = FIXTURE_SCRIPTED("settings.team_size=1", "settings.pickup=" SURE);
    for (int i = 0; i < TRIALS; i++) {
        fixture_place(run, "red-1", -1, 0);
        fixture_place(run, "blue-1", 1, 0);
        fixture_game(run)->state.ball.at = (vec2_t){0, 0};
        ball_game_hand_ball(fixture_game(run), NO_PLAYER);
        fixture_play(run, "blue-1", "get_ball");
        fixture_play(run, "red-1", "get_ball");
        rehearsal_run(run, 1);
    }
    ck_assert_uint_eq(rehearsal_count(run, NULL, NULL, "incident"), TRIALS);
    assert_share(fixture_incidents(run, INCIDENT_KIND_PICKUP_SUCCEEDED, "red-1"), 0.5);
    rehearsal_destroy(&run);
}
END_TEST

static const char *receiver_with(rehearsal_t *run, vec2_t second, vec2_t third)
{
    fixture_place(run, "red-1", 0, 0);
    fixture_place(run, "red-2", second.x, second.y);
    fixture_place(run, "red-3", third.x, third.y);
    fixture_give_ball(run, "red-1");
    fixture_play(run, "red-1", "throw");
    rehearsal_run(run, 1);
    return fixture_carrier(run);
}

START_TEST(the_freest_teammate_within_reach_gets_the_throw_and_one_ahead_comes_first)
{
    rehearsal_t *run = FIXTURE_SCRIPTED("agents.red.count=3", "agents.blue.count=1");
    fixture_place(run, "blue-1", 8, 8);
    ck_assert_str_eq(receiver_with(run, (vec2_t){8, 4}, (vec2_t){4, -4}), "red-3");
    ck_assert_str_eq(receiver_with(run, (vec2_t){8, 4}, (vec2_t){-4, -4}), "red-2");
    ck_assert_str_eq(receiver_with(run, (vec2_t){-4, 4}, (vec2_t){-4, -4}), "red-3");
    ck_assert_str_eq(receiver_with(run, (vec2_t){-4, 4}, (vec2_t){16.1, 0}), "red-2");
    ck_assert_str_eq(receiver_with(run, (vec2_t){-17, 0}, (vec2_t){17, 0}), "red-1");
    ck_assert_double_eq(rehearsal_measure(run, "throws"), 4);
    rehearsal_destroy(&run);
}
END_TEST

static size_t count_catches(double opponent_y)
{
    rehearsal_t *run = FIXTURE_SCRIPTED("agents.red.count=3", "agents.blue.count=1", "settings.throw_speed=100");
    fixture_place(run, "blue-1", 8, opponent_y);
    for (int i = 0; i < TRIALS; i++) {
        receiver_with(run, (vec2_t){8, 0}, (vec2_t){-20, 0});
        rehearsal_run(run, 1);
    }
    size_t caught = fixture_incidents(run, INCIDENT_KIND_THROW_SUCCEEDED, "red-1");
    ck_assert_uint_eq(fixture_incidents(run, INCIDENT_KIND_THROW_FAILED, "red-1"), TRIALS - caught);
    rehearsal_destroy(&run);
    return caught;
}

START_TEST(a_catch_depends_on_the_length_of_the_throw_and_on_marking)
{
    assert_share(count_catches(10), (0.85 + 0.5) / 2);
    assert_share(count_catches(2), (0.85 + 0.5) / 2 * 0.75);
}
END_TEST

START_TEST(a_loose_ball_rebounds_from_the_edge_and_comes_to_rest)
{
    rehearsal_t *run = FIXTURE_SCRIPTED("settings.team_size=1");
    ball_game_ball_t *ball = &fixture_game(run)->state.ball;
    ball->at = (vec2_t){0, 21};
    ball->velocity = (vec2_t){0, 7};
    rehearsal_run(run, 40);
    ck_assert_double_eq(vec2_length(ball->velocity), 0);
    ck_assert_double_eq_tol(ball->at.y, 22 - (7.0 * 7 / (2 * 5) - 1), 0.35);
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(a_tackles_chance_falls_with_distance_and_ends_at_its_reach,
           a_tackled_player_falls_loses_the_ball_and_must_get_up_first,
           a_draw_and_not_a_name_settles_who_gets_a_free_ball,
           the_freest_teammate_within_reach_gets_the_throw_and_one_ahead_comes_first,
           a_catch_depends_on_the_length_of_the_throw_and_on_marking,
           a_loose_ball_rebounds_from_the_edge_and_comes_to_rest)
