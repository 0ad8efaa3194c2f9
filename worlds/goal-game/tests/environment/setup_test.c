#include "tests/fixture.h"

#define RED "red: {role: soldier, team: red}"
#define BLUE "blue: {role: soldier, team: blue}"
#define START "starts: {red: [0, 0, 0]}"

/* The settings are on line 5. */
static rehearsal_t *try_map(const char *map, const char *settings, const char *agents, problem_t *problem)
{
    arena_t arena = {0};
    const char *scenario = arena_format(&arena,
                                        "version: 1\nworld: goal-game\nsettings: {\n"
                                        "  map: " FIXTURE_FOLDER "/%s,\n  %s}\nagents: {%s}\n",
                                        map, settings, agents);
    rehearsal_t *run = rehearsal_try(&goal_game_world, NULL, scenario, problem);
    arena_release(&arena);
    return run;
}

/* Columns 0 to 9 of the grid are joined, and column 11 is cut off. */
static rehearsal_t *try_islands(const char *settings, const char *agents, problem_t *problem)
{
    return try_map("islands.map", settings, agents, problem);
}

static void assert_rejected(const char *settings, const char *agents, const char *cause)
{
    problem_t problem;
    ck_assert_ptr_null(try_islands(settings, agents, &problem));
    assert_contains(problem.text, cause);
}

START_TEST(a_point_snaps_to_a_waypoint_that_is_near_enough)
{
    rehearsal_t *run = fixture_new("settings.goals.patrol.at=[10, 3, 20]", NULL);
    assert_at(run, "patrol", 10, 20);
    assert_rejected(START ", goals: {far: {type: roam, team: red, at: [0, 0, 3.1]}}", RED,
                    "test.yaml:5: settings.goals.far.at: no cell of land lies within 3 m");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_goal_has_the_points_that_its_type_needs)
{
    assert_rejected("goals: {g: {type: spawn, team: red}}", RED, "goals.g.at: a spawn goal needs");
    assert_rejected("goals: {g: {type: carry, team: red, to: [0, 0, 0]}}", RED, "goals.g.at: a carry goal needs");
    assert_rejected("goals: {g: {type: carry, team: red, at: [0, 0, 0]}}", RED, "goals.g.to: a carry goal needs");
    assert_rejected("goals: {g: {type: roam, team: red, to: [0, 0, 0]}}", RED, "goals.g.to: only a carry goal");
    assert_rejected("goals: {g: {type: carry, team: red, at: [0, 0, 0], to: [0.1, 0, 0]}}", RED,
                    "goals.g.to: the payload lies at this waypoint");
}
END_TEST

START_TEST(an_unreachable_goal_or_spawn_is_an_error)
{
    assert_rejected(START ", goals: {g: {type: roam, team: red, at: [11, 3, 0]}}", RED, "g.at: team red cannot reach");
    assert_rejected(START ", goals: {g: {type: spawn, team: red, at: [11, 3, 0]}}", RED, "g.at: team red cannot reach");
    assert_rejected(START ", goals: {g: {type: carry, team: red, at: [1, 0, 0], to: [11, 3, 0]}}", RED,
                    "g.to: team red cannot reach");
}
END_TEST

START_TEST(every_team_must_reach_a_payload)
{
    assert_rejected("starts: {red: [0, 0, 0], blue: [11, 3, 0]}, "
                    "goals: {g: {type: carry, team: red, at: [1, 0, 0], to: [4, 0, 0]}}",
                    RED ", " BLUE, "g.at: team blue cannot reach");
}
END_TEST

START_TEST(teams_agents_and_starts_must_match)
{
    assert_rejected(START ", goals: {g: {type: roam, team: green}}", RED, "goals.g.team: team green has no agents");
    assert_rejected(START, RED ", stray: {role: soldier}", "test.yaml:6: agents.stray: a soldier needs a team");
    assert_rejected(START, RED ", " BLUE, "settings.starts.blue: team blue has no place to start");
    assert_rejected("starts: {red: [0, 0, 0], rde: [0, 0, 0]}", RED, "settings.starts.rde: no soldier and no goal");
}
END_TEST

START_TEST(a_file_that_is_no_map_is_an_error)
{
    problem_t problem;
    ck_assert_ptr_null(
        rehearsal_try(&goal_game_world, NULL,
                      "{version: 1, world: goal-game, settings: {map: goal-game.yaml}, agents: {" RED "}}", &problem));
    assert_contains(problem.text, "goal-game.yaml");
}
END_TEST

START_TEST(a_drawn_roam_point_is_always_reachable)
{
    problem_t problem;
    rehearsal_t *run = try_islands("starts: {red: [11, 2, 0], blue: [11, 0, 0]}, "
                                   "goals: {g: {type: roam, team: red}, alone: {type: roam, team: blue}}",
                                   RED ", " BLUE, &problem);
    ck_assert_msg(run, "%s", problem.text);
    ck_assert_double_eq(vec3_distance(rehearsal_entity(run, "g")->position, (vec3_t){11, 3, 0}), 0);
    ck_assert_double_eq(vec3_distance(rehearsal_entity(run, "alone")->position, (vec3_t){11, 0, 0}), 0);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(soldiers_keep_to_land)
{
    /* Columns 0 and 6 are land, with water between them. */
    problem_t problem;
    rehearsal_t *run =
        try_map("river.map", "starts: {red: [2, 0, 0]}, goals: {g: {type: roam, team: red}}", RED, &problem);
    ck_assert_msg(run, "%s", problem.text);
    ck_assert_double_eq(rehearsal_entity(run, "red")->position.x, 0);
    ck_assert_double_eq(rehearsal_entity(run, "g")->position.x, 0);
    rehearsal_destroy(&run);
    ck_assert_ptr_null(
        try_map("river.map", START ", goals: {g: {type: roam, team: red, at: [6, 0, 0]}}", RED, &problem));
    assert_contains(problem.text, "team red cannot reach");
    ck_assert_ptr_null(try_map("sea.map", START, RED, &problem));
    assert_contains(problem.text, "settings.map: the map has no land");
}
END_TEST

START_TEST(a_start_overrides_the_spawn_goal)
{
    rehearsal_t *run = fixture_new("settings.starts={red: [20, 0, 20]}", NULL);
    assert_at(run, "red-1", 20, 20);
    assert_at(run, "blue-1", 40, 40);
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(a_point_snaps_to_a_waypoint_that_is_near_enough, a_goal_has_the_points_that_its_type_needs,
           an_unreachable_goal_or_spawn_is_an_error, every_team_must_reach_a_payload,
           teams_agents_and_starts_must_match, a_file_that_is_no_map_is_an_error,
           a_drawn_roam_point_is_always_reachable, soldiers_keep_to_land, a_start_overrides_the_spawn_goal)
