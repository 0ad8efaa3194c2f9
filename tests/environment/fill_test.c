#include "support/parlour.h"

static bool five_places(const world_setup_t *setup, const agent_entry_t *entry, int64_t *out, problem_t *problem)
{
    *out = 5;
    return strcmp(entry->role, "guest") == 0 || world_reject(setup, "agents", problem, "only guests have places");
}

/* The size of the roster, or -1 if the scenario is refused. */
static int count_agents(bool has_places, const char *agents, problem_t *problem)
{
    world_t world = parlour_world;
    world.headcount = has_places ? five_places : NULL;
    arena_t arena = {0};
    rehearsal_t *run = rehearsal_try(&world, NULL, arena_format(&arena, PARLOUR_HEAD "agents: {%s}", agents), problem);
    int count = run ? (int)run->engine->broker->plan->roster.count : -1;
    if (run) {
        rehearsal_destroy(&run);
    }
    arena_release(&arena);
    return count;
}

#define FILLER "a: {role: guest, team: red, fill: true}"

START_TEST(an_entry_fills_the_places_of_its_role_and_team_that_others_leave)
{
    problem_t problem;
    ck_assert_int_eq(count_agents(true, FILLER, &problem), 5);
    ck_assert_int_eq(
        count_agents(true, FILLER ", b: {role: guest, team: red}, c: {role: guest, team: red, count: 2}", &problem), 5);
    ck_assert_int_eq(count_agents(true, FILLER ", b: {role: guest, team: red, count: 7}", &problem), 7);
    ck_assert_int_eq(count_agents(true, FILLER ", b: {role: guest}, c: {role: mute, team: red}", &problem), 7);
    ck_assert_int_eq(count_agents(true, FILLER ", b: {role: guest, team: blue, fill: true}", &problem), 10);
}
END_TEST

START_TEST(a_written_count_wins)
{
    problem_t problem;
    ck_assert_int_eq(count_agents(true, "a: {role: guest, fill: true, count: 2}", &problem), 2);
    ck_assert_int_eq(count_agents(true, FILLER ", b: {role: guest, team: red, fill: true, count: 2}", &problem), 5);
}
END_TEST

START_TEST(places_that_cannot_be_counted_are_refused)
{
    problem_t problem;
    ck_assert_int_eq(count_agents(true, FILLER ", b: {role: guest, team: red, fill: true}", &problem), -1);
    assert_contains(problem.text, "test.yaml:3: agents.a.fill: \"b\" fills the same places");
    ck_assert_int_eq(count_agents(false, FILLER, &problem), -1);
    assert_contains(problem.text, "the settings of parlour give no count");
    ck_assert_int_eq(count_agents(true, "a: {role: mute, fill: true}", &problem), -1);
    assert_contains(problem.text, "only guests have places");
}
END_TEST

UNIT_TESTS(an_entry_fills_the_places_of_its_role_and_team_that_others_leave, a_written_count_wins,
           places_that_cannot_be_counted_are_refused)
