#include "tests/fixture.h"

#include <muster/alloc.h>

#define FILL "walker: {role: walker, fill: true}"
#define FUZZY(distance, view, rule) \
    "fuzzy: {distance: {near: " distance "}, angle: {ahead: [[0, 1]]}, view: {" view ": 1}, rules: [{" rule \
    ", danger: 1, turn: 9}]}"

static rehearsal_t *try_flock(const char *settings, const char *agents, problem_t *problem)
{
    arena_t arena = {0};
    const char *text = arena_format(&arena, "version: 1\nworld: flock\nsettings: {%s}\nagents: {%s}", settings, agents);
    rehearsal_t *run = rehearsal_try(&flock_world, NULL, text, problem);
    arena_release(&arena);
    return run;
}

static void assert_headcount(const char *settings, const char *agents, size_t expected)
{
    problem_t problem = {""};
    rehearsal_t *run = try_flock(settings, agents, &problem);
    ck_assert_msg(run, "%s", problem.text);
    ck_assert_uint_eq(fixture_flock(run)->count, expected);
    rehearsal_destroy(&run);
}

START_TEST(utilisation_and_area_set_the_number_of_walkers)
{
    const char *unit_discs = "area: 1000, utilisation: 0.3, min_radius: 1, max_radius: 1"; /* 300 / pi is 95.49 */
    assert_headcount(unit_discs, FILL, 95);
    assert_headcount(unit_discs, FILL ", mine: {role: walker, count: 5}, spy: {role: spy, external: true}", 95);
    assert_headcount(unit_discs, "walker: {role: walker, count: 7}", 7);
    assert_headcount("utilisation: 0", FILL, 1);
}
END_TEST

START_TEST(what_cannot_work_is_refused_with_its_line_and_cause)
{
    const char *const cases[][3] = {
        {"utilisation: 0.76", FILL, "test.yaml:3: settings.utilisation: 0.76 cannot be packed; the most is 0.75"},
        {"area: 10", "walker: {role: walker, count: 39}", "39 walkers cannot be packed into 10; the most is 38"},
        /* Five equal discs cover at most pi / 4 of a square torus, and these would cover 0.83. */
        {"area: 18.9, min_radius: 1, max_radius: 1, sight: 0, utilisation: 0.75", FILL,
         "5 walkers cannot be packed into an area of 18.9"},
        {"area: 1e8", FILL, "walkers; the most is"},
        {"area: 2", FILL, "settings.area: 2 is too small"},
        {"speed: 50", FILL, "steps of 5 it must be more than 125.44"},
        {"min_radius: 0.4", FILL, "settings.min_radius: 0.4 is more than max_radius"},
        {"", "spy: {role: spy, external: true, fill: true}", "only a walker can fill the floor"},
        {"rules: fuzzy", FILL, "fuzzy walkers need their sets and rules"},
        {"", "walker: {role: walker, settings: {rules: fuzzy}}", "fuzzy walkers need their sets and rules"},
        {FUZZY("[[1, 1], [0, 0]]", "ahead", "distance: near, angle: ahead"), FILL,
         "test.yaml:3: settings.fuzzy.distance.near: the values must rise"},
        {FUZZY("[[0, 1]]", "ahead", "distance: naer, angle: ahead"), FILL,
         "settings.fuzzy.rules.0: distance has no set \"naer\" (did you mean \"near\"?)"},
        {FUZZY("[[0, 1]]", "ahead", "distance: near, angle: near"), FILL, "angle has no set \"near\""},
        {FUZZY("[[0, 1]]", "behind", "distance: near, angle: ahead"), FILL,
         "settings.fuzzy.view.behind: angle has no set \"behind\""},
        {FUZZY("[[0, 1]], Near: [[0, 0]]", "ahead", "distance: Near, angle: ahead"), FILL,
         "settings.fuzzy.distance.near: differs from \"Near\" only in letter case"},
        {FUZZY("[[0, 1]]", "ahead: 0, AHEAD", "distance: near, angle: ahead"), FILL,
         "settings.fuzzy.view.ahead: differs from \"AHEAD\" only in letter case"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        problem_t problem;
        ck_assert_msg(!try_flock(cases[i][0], cases[i][1], &problem), "%s", cases[i][0]);
        assert_contains(problem.text, cases[i][2]);
    }
}
END_TEST

START_TEST(a_live_change_is_checked_and_a_refused_one_changes_nothing)
{
    rehearsal_t *run = fixture_new(NULL, NULL, &(stance_t){{1, 1}, 0, 1}, 1);
    problem_t problem;
    ck_assert(!muster_engine_apply(run->engine, "{set: {settings.speed: 2, settings.sight: 6}}", &problem));
    assert_contains(problem.text, "too small");
    ck_assert(!muster_engine_apply(run->engine, "{set: {settings.utilisation: 0.2}}", &problem));
    rehearsal_run(run, 1);
    rehearsal_apply(run, "{set: {settings.speed: 3}}");
    rehearsal_run(run, 1);
    ck_assert_double_eq_tol(rehearsal_entity(run, "walker-1")->position.x, 1 + 0.1 + 0.3, 1e-12);
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(utilisation_and_area_set_the_number_of_walkers, what_cannot_work_is_refused_with_its_line_and_cause,
           a_live_change_is_checked_and_a_refused_one_changes_nothing)
