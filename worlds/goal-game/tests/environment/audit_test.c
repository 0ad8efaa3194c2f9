#include "tests/fixture.h"

/* red-1 carries the flag, red-2 owns the patrol, red-3 is dead, and blue-1 is down. */
static rehearsal_t *sound_game(void)
{
    rehearsal_t *run = fixture_new(NULL);
    fixture_put(run, "red-1", 2);
    fixture_kill(run, "red-3");
    rehearsal_apply(run, "{kill: blue-1}");
    fixture_claim(run, "red-1", "flag");
    fixture_claim(run, "red-2", "patrol");
    return run;
}

static void assert_caught(rehearsal_t *run, const char *cause)
{
    problem_t problem;
    ck_assert_msg(!goal_game_world.stage.audit(fixture_game(run), &problem), "passed: %s", cause);
    assert_contains(problem.text, cause);
    rehearsal_destroy(&run);
}

/* Makes one assignment to the state of a sound game. */
#define assert_breach(assignment, cause) \
    do { \
        rehearsal_t *run = sound_game(); \
        fixture_game(run)->state.assignment; \
        assert_caught(run, cause); \
    } while (0)

START_TEST(a_goal_has_at_most_one_owner)
{
    assert_breach(soldiers.items[FIXTURE_RED_2].goal = FIXTURE_FLAG, "flag has 2 owners");
    assert_breach(goals.items[FIXTURE_FLAG].has_owner = false, "disagree about its owner");
}
END_TEST

START_TEST(a_soldier_owns_at_most_one_goal)
{
    assert_breach(goals.items[FIXTURE_PATROL].owner = FIXTURE_RED_1, "patrol and the soldiers disagree");
}
END_TEST

START_TEST(an_owner_is_a_living_soldier_of_the_goals_team)
{
    assert_breach(soldiers.items[FIXTURE_RED_2].health = 0, "red-2 is dead or down, and holds a goal");
    assert_breach(soldiers.items[FIXTURE_RED_2].down = true, "red-2 is dead or down, and holds a goal");
    assert_breach(soldiers.items[FIXTURE_RED_2].goal = FIXTURE_WATCH, "not for the soldiers of its team");
    assert_breach(soldiers.items[FIXTURE_RED_2].goal = FIXTURE_RED_BASE, "not for the soldiers of its team");
}
END_TEST

START_TEST(a_payload_is_in_exactly_one_place)
{
    assert_breach(goals.items[FIXTURE_FLAG].has_at = true, "the payload of flag is in 2 places");
    assert_breach(soldiers.items[FIXTURE_RED_1].carrying = false, "the payload of flag is in 0 places");
    assert_breach(soldiers.items[FIXTURE_RED_2].carrying = true, "patrol has no payload");
    assert_breach(soldiers.items[FIXTURE_RED_3].carrying = true, "red-3 carries a payload without a goal");
}
END_TEST

START_TEST(goals_stay_where_they_belong)
{
    assert_breach(goals.items[FIXTURE_WATCH].at = 25, "watch is out of its team's reach");
    assert_breach(goals.items[FIXTURE_RED_BASE].at = 1, "red-base has moved");
    assert_breach(goals.items[FIXTURE_WATCH].team = 2, "watch is with the wrong team");
}
END_TEST

START_TEST(nobody_leaves_the_graph)
{
    assert_breach(soldiers.items[FIXTURE_RED_2].place = ((place_t){0, 6, 0.5}), "red-2 has left the graph");
    assert_breach(soldiers.items[FIXTURE_RED_2].place = ((place_t){0, 1, 10.5}), "red-2 has left the graph");
    assert_breach(soldiers.items[FIXTURE_RED_2].place = ((place_t){25, 25, 0}), "red-2 has left the graph");
}
END_TEST

START_TEST(nobody_breaks_the_speed_limit)
{
    assert_breach(soldiers.items[FIXTURE_RED_2].place = ((place_t){0, 1, 1.01}), "speed limit, at 10.1 m/s");
}
END_TEST

START_TEST(the_dead_and_the_killed_do_not_move)
{
    assert_breach(soldiers.items[FIXTURE_RED_3].place = ((place_t){0, 1, 0.01}), "red-3 has moved");
    assert_breach(soldiers.items[FIXTURE_BLUE_1].place = ((place_t){24, 23, 0.01}), "blue-1 has moved");
}
END_TEST

START_TEST(only_a_spawn_gives_health)
{
    assert_breach(soldiers.items[FIXTURE_RED_3].health = 1, "red-3 has moved or changed");
    assert_breach(soldiers.items[FIXTURE_RED_2].health = 101, "red-2 has a health of 101");
}
END_TEST

UNIT_TESTS(a_goal_has_at_most_one_owner, a_soldier_owns_at_most_one_goal,
           an_owner_is_a_living_soldier_of_the_goals_team, a_payload_is_in_exactly_one_place,
           goals_stay_where_they_belong, nobody_leaves_the_graph, nobody_breaks_the_speed_limit,
           the_dead_and_the_killed_do_not_move, only_a_spawn_gives_health)
