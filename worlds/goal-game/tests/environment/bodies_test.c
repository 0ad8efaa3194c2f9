#include "tests/fixture.h"

static const char *refusal_of_move(rehearsal_t *run, const char *move)
{
    return fixture_refusal(fixture_say(run, "red-1", "request", "move", move));
}

START_TEST(a_move_lasts_one_tick)
{
    rehearsal_t *run = fixture_new(NULL);
    fixture_walk(run, "red-1", 1, 3);
    rehearsal_run(run, 5);
    assert_at(run, "red-1", 3, 0);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_soldier_may_walk_below_the_limit)
{
    rehearsal_t *run = fixture_new(NULL);
    fixture_say(run, "red-1", "request", "move", "{route: [1], speed: 2.5}");
    fixture_say(run, "red-2", "request", "move", "{route: [1], speed: 0}");
    rehearsal_run(run, 1);
    assert_at(run, "red-1", 0.25, 0);
    assert_at(run, "red-2", 0, 0);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_stride_turns_corners_and_stops_where_the_route_ends)
{
    rehearsal_t *run = fixture_new("settings.speed=250", NULL);
    fixture_stride(run, "red-1", "[0, 1, 6, 7]");
    assert_at(run, "red-1", 15, 10);
    fixture_stride(run, "red-1", "[7, 12]");
    assert_at(run, "red-1", 20, 20);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_soldier_can_turn_round_on_an_edge)
{
    rehearsal_t *run = fixture_new(NULL);
    fixture_walk(run, "red-1", 1, 4);
    fixture_walk(run, "red-1", 0, 1);
    assert_at(run, "red-1", 3, 0);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(only_the_last_move_of_a_tick_counts)
{
    rehearsal_t *run = fixture_new(NULL);
    fixture_say(run, "red-1", "request", "move", "{route: [1]}");
    fixture_stride(run, "red-1", "[5]");
    assert_at(run, "red-1", 0, 1);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_forbidden_move_is_refused_and_moves_nobody)
{
    rehearsal_t *run = fixture_new(NULL);
    assert_contains(refusal_of_move(run, "{route: [1], speed: 10.001}"), "too fast");
    assert_contains(refusal_of_move(run, "{route: [6]}"), "no edge joins waypoints 0 and 6");
    assert_contains(refusal_of_move(run, "{route: [1, 3]}"), "no edge joins waypoints 1 and 3");
    assert_contains(refusal_of_move(run, "{route: [1, 1]}"), "no edge joins waypoints 1 and 1");
    assert_contains(refusal_of_move(run, "{route: [1, 25]}"), "no waypoint 25");
    rehearsal_run(run, 1);
    assert_at(run, "red-1", 0, 0);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_route_from_an_edge_starts_at_one_of_its_ends)
{
    rehearsal_t *run = fixture_new(NULL);
    fixture_walk(run, "red-1", 1, 4);
    assert_contains(refusal_of_move(run, "{route: [2]}"), "must start at 0 or 1");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_lowered_limit_binds_a_move_that_was_already_noted)
{
    rehearsal_t *run = fixture_new(NULL);
    fixture_say(run, "red-1", "request", "move", "{route: [1], speed: 10}");
    rehearsal_apply(run, "{set: {settings.speed: 5}}");
    rehearsal_run(run, 1);
    assert_at(run, "red-1", 0.5, 0);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(fatigue_counts_seconds_and_metres)
{
    rehearsal_t *run = fixture_new("settings.fatigue_per_s=2", "settings.fatigue_per_m=0.5", NULL);
    fixture_walk(run, "red-1", 1, 15);
    ck_assert_double_eq_tol(fixture_body(run, "red-1")->health, 100 - 2 * 1.5 - 0.5 * 10, 1e-9);
    ck_assert_double_eq_tol(fixture_body(run, "red-2")->health, 100 - 2 * 1.5, 1e-9);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_soldier_dies_once_when_its_health_reaches_zero)
{
    rehearsal_t *run = fixture_new("settings.fatigue_per_s=50", NULL);
    rehearsal_run(run, 19);
    ck_assert_int_eq(rehearsal_tally(run, "deaths"), 0);
    rehearsal_run(run, 1);
    ck_assert_int_eq(rehearsal_tally(run, "teams.red.deaths"), 3);
    rehearsal_run(run, 10);
    ck_assert_int_eq(rehearsal_tally(run, "deaths"), 4);
    ck_assert_double_eq(fixture_body(run, "red-1")->health, 0);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(soldiers_start_scattered_within_the_spawn_radius)
{
    rehearsal_t *run = fixture_new("settings.spawn_radius=10", "agents.red.count=50", NULL);
    int counts[25] = {0};
    for (size_t i = FIXTURE_RED_1; i <= 50; i++) {
        counts[fixture_game(run)->state.soldiers.items[i].place.to]++;
    }
    ck_assert_int_eq(counts[0] + counts[1] + counts[5], 50);
    ck_assert(counts[0] > 0 && counts[1] > 0 && counts[5] > 0);
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(a_move_lasts_one_tick, a_soldier_may_walk_below_the_limit,
           a_stride_turns_corners_and_stops_where_the_route_ends, a_soldier_can_turn_round_on_an_edge,
           only_the_last_move_of_a_tick_counts, a_forbidden_move_is_refused_and_moves_nobody,
           a_route_from_an_edge_starts_at_one_of_its_ends, a_lowered_limit_binds_a_move_that_was_already_noted,
           fatigue_counts_seconds_and_metres, a_soldier_dies_once_when_its_health_reaches_zero,
           soldiers_start_scattered_within_the_spawn_radius)
