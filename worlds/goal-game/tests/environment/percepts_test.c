#include "tests/fixture.h"

#include "environment/goal_game.h"

static const neighbourhood_t *percept_of_red_1(rehearsal_t *run)
{
    return goal_game_sense(fixture_game(run), &run->arena, FIXTURE_RED_1);
}

START_TEST(neighbours_are_those_within_the_radius_and_the_nearest_come_first)
{
    rehearsal_t *run = fixture_new("settings.sensing_radius=20", NULL);
    fixture_put(run, "blue-1", 2);
    fixture_put(run, "red-2", 7);
    fixture_put(run, "red-3", 5);
    const neighbourhood_t *percept = percept_of_red_1(run);
    ck_assert_uint_eq(percept->neighbours.count, 2);
    ck_assert_str_eq(percept->neighbours.items[0].name, "red-3");
    ck_assert_str_eq(percept->neighbours.items[1].team, "blue");
    ck_assert_double_eq(percept->neighbours.items[1].position.x, 20);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(the_cap_keeps_the_nearest)
{
    rehearsal_t *run = fixture_new("settings.sensing_radius=100", "settings.max_neighbours=1", NULL);
    fixture_put(run, "red-2", 1);
    fixture_put(run, "red-3", 2);
    ck_assert_uint_eq(percept_of_red_1(run)->neighbours.count, 1);
    ck_assert_str_eq(percept_of_red_1(run)->neighbours.items[0].name, "red-2");
    rehearsal_apply(run, "{set: {settings.max_neighbours: 0}}");
    ck_assert_uint_eq(percept_of_red_1(run)->neighbours.count, 0);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(the_target_of_a_carry_goal_is_the_payload_and_then_the_destination)
{
    rehearsal_t *run = fixture_new("settings.speed=200", NULL);
    ck_assert(!percept_of_red_1(run)->has_goal);
    fixture_claim(run, "red-1", "flag");
    goal_t goal = percept_of_red_1(run)->goal;
    ck_assert(goal.target == 2 && goal.has_destination && goal.destination == 4);
    fixture_stride(run, "red-1", "[1, 2]");
    goal = percept_of_red_1(run)->goal;
    ck_assert(goal.target == 4 && !goal.has_destination);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(the_dead_still_sense)
{
    rehearsal_t *run = fixture_new(NULL);
    fixture_kill(run, "red-1");
    ck_assert_double_eq(percept_of_red_1(run)->health, 0);
    ck_assert_uint_eq(percept_of_red_1(run)->neighbours.count, 2);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(an_agent_learns_the_goals_of_its_team_and_the_user_learns_all)
{
    rehearsal_t *run = fixture_new(NULL);
    const goals_t *goals = as_goals(fixture_say(run, "blue-1", "request", "goals", "{}"));
    ck_assert_uint_eq(goals->goals.count, 2);
    ck_assert_str_eq(goals->goals.items[1].name, "watch");
    ck_assert_str_eq(goals->goals.items[0].owner, "blue-spawn");
    rehearsal_apply(run, "{send: {to: environment, performative: request, subject: goals}}");
    ck_assert_uint_eq(as_goals(rehearsal_last(run, "environment", "inform", "goals"))->goals.count, 5);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(directions_leave_an_edge_by_the_better_end)
{
    rehearsal_t *run = fixture_new(NULL);
    fixture_walk(run, "red-1", 1, 4);
    const directions_t *way = as_directions(fixture_say(run, "red-1", "query-ref", "directions", "{to: 10}"));
    ck_assert_double_eq(way->distance, 4 + 20);
    ck_assert(way->route.count == 3 && way->route.items[0] == 0 && way->route.items[2] == 10);
    way = as_directions(fixture_say(run, "red-1", "query-ref", "directions", "{to: 2}"));
    ck_assert_double_eq(way->distance, 6 + 10);
    assert_contains(fixture_refusal(fixture_say(run, "red-1", "query-ref", "directions", "{to: 25}")), "no way");
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(neighbours_are_those_within_the_radius_and_the_nearest_come_first, the_cap_keeps_the_nearest,
           the_target_of_a_carry_goal_is_the_payload_and_then_the_destination, the_dead_still_sense,
           an_agent_learns_the_goals_of_its_team_and_the_user_learns_all, directions_leave_an_edge_by_the_better_end)
