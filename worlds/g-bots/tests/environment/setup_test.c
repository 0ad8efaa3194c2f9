#include "common/gravity/scale.h"
#include "tests/fixture.h"
#include "tests/standard_layout.h"

#include <muster/alloc.h>

#define PLANET "planets: {p: {at: [0, 0], radius: 5, material: m}}"
#define REFEREE "r: {role: referee}"
#define CAST "a: {role: player}, " REFEREE

START_TEST(a_scenario_that_makes_no_sense_is_refused_with_its_line_and_cause)
{
    static const char *const cases[][3] = {
        {"planets: {p: {at: [0, 0], radius: 5, material: m}, q: {at: [8, 0], radius: 4, material: m}}", CAST,
         ":4: settings.planets.q.at: planet q overlaps planet p, by 1 m"},
        {PLANET, "a: {role: player, settings: {at: [0, 5]}}, " REFEREE,
         ":5: agents.a.settings.at: bot a is inside planet p, by 0.7 m"},
        {"rocks: {s: {material: mm}}", CAST, ":4: settings.rocks.s.material: unknown material \"mm\""},
        {"planets: {p: {at: [0, 0], radius: 5, material: x}}", CAST, "planets.p.material: unknown material"},
        {"planets: {p: {at: [0, 0], radius: 5, material: m, mass: 0}}", CAST, "p.mass: 0 is below the minimum"},
        {"planets: {p: {at: [0, 0], radius: -5, material: m}}", CAST, "p.radius: -5 is below the minimum"},
        {"rocks: {s: {material: m, radius: 0}}", CAST, "s.radius: 0 is below the minimum"},
        {"rocks: {s: {material: m, count: 2, at: [1, 1]}}", CAST, "rock s-2 overlaps rock s-1"},
        {"rocks: {s: {material: m, at: [1e300, 0]}}", CAST, "rock s is beyond the recovery radius"},
        {"rocks: {s: {material: m, velocity: [1e300, 0]}}", CAST, "s.velocity: is over 10000 m/s"},
        {"rocks: {a: {material: m}}", CAST, "an agent or another rock is called a"},
        {"rocks: {s: &s {material: m, count: 64}, t: *s, u: *s}", CAST, "more than 128 rocks"},
        {PLANET ", rocks: {s: {material: m, count: 20, radius: 3}}", CAST, "there is no room for rock s-"},
        {"planets: {p: {at: [0, 0], radius: 99, material: m}}", CAST,
         "no room for bot a on the planets, within the recovery_radius of 50 m"},
        {"planets: {p: {at: [0, 0], radius: 5, material: m, mass: 1e6}}", CAST,
         ":4: settings.planets.p.mass: gives a surface gravity of 4e+04"},
        {"planets: {p: {at: [45, 0], radius: 5, material: m, orbit: {period_s: 60}}}", CAST,
         ":4: settings.planets.p.orbit: needs a recovery_radius of at least 51.4 m"},
        {"planets: {p: {at: [20, 0], radius: 5, material: m, orbit: {period_s: 1}}}", CAST,
         "p.orbit: gives a speed of 126 m/s"},
        {"planets: {p: {at: [20, 0], radius: 5, material: m, orbit: {period_s: 60}}, "
         "q: {at: [-31, 0], radius: 5, material: m}}",
         CAST, "p.orbit: can bring it within 1.4 m of planet q"},
        {"uniform_gravity: [0, 1e9]", CAST, "uniform_gravity: is over 1000"},
        {PLANET, "a: {role: player, count: 33}, " REFEREE, "more than 32 players"},
        {PLANET, "a: {role: player}", "needs one referee"},
        {PLANET, REFEREE, "at least one player"},
        {PLANET, "a: {role: player, settings: {aim: neural}}, " REFEREE, "a neural aim needs settings.weights"},
        {"weights: g-bots.yaml", CAST, ":4: settings.weights: "},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        arena_t arena = {0};
        problem_t problem = {""};
        const char *scenario = arena_format(&arena,
                                            "version: 1\nworld: g-bots\n"
                                            "settings: {materials: {m: {density: 2}}, bot: {material: m},\n"
                                            "  %s}\nagents: {%s}\n",
                                            cases[i][0], cases[i][1]);
        ck_assert_ptr_null(rehearsal_try(&g_bots_world, NULL, scenario, &problem));
        assert_contains(problem.text, cases[i][2]);
        arena_release(&arena);
    }
}
END_TEST

START_TEST(materials_whose_names_differ_only_in_case_are_refused)
{
    problem_t problem = {""};
    ck_assert_ptr_null(rehearsal_try(&g_bots_world, NULL,
                                     "version: 1\nworld: g-bots\nagents: {" CAST "}\n"
                                     "settings: {bot: {material: Ice}, materials: {ice: {density: 1},\n"
                                     "  Ice: {density: 2}}}\n",
                                     &problem));
    assert_contains(problem.text, ":4: settings.materials.ice: differs from \"Ice\" only in letter case");
}
END_TEST

START_TEST(a_uniform_gravity_of_zero_is_no_gravity)
{
    rehearsal_t *run =
        rehearsal_shipped(&g_bots_world, NULL, "g-bots-uniform", "settings.uniform_gravity=[0, 0]", NULL);
    fixture_steer(run, "red", "{thrust_up: 1}", 1);
    ck_assert_double_eq_tol(fixture_bot(run, "red")->body->velocity.y, 3.0 / 30, 1e-3);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_planets_mass_follows_from_its_material_unless_it_is_given)
{
    rehearsal_t *run = rehearsal_shipped(&g_bots_world, NULL, "g-bots", "settings.planets.ember.mass=null", NULL);
    ck_assert_double_eq_tol(fixture_game(run)->field.planets[1].mass, 2.5 * M_PI * 6 * 6, 1e-9);
    ck_assert_double_eq(fixture_game(run)->field.planets[2].mass, 175);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(the_shipped_arena_is_of_the_scale_that_the_networks_learn_and_has_a_bot_on_each_planet)
{
    rehearsal_t *run = rehearsal_shipped(&g_bots_world, NULL, "g-bots", NULL);
    const gbots_t *game = fixture_game(run);
    gravity_t standard = standard_layout();
    ck_assert_uint_eq(game->field.planet_count, standard.planet_count);
    ck_assert_mem_eq(game->field.planets, standard.planets, sizeof standard.planets);
    const gbots_chassis_t *bot = &game->settings->bot;
    ck_assert(bot->radius == SCALE_BOT_RADIUS && game->rocks[0].body->radius == SCALE_ROCK_RADIUS);
    ck_assert(bot->throw_speed == SCALE_THROW_SPEED && bot->launch_speed == SCALE_LAUNCH_SPEED);
    unsigned settled = 0;
    for (size_t i = 0; i < game->bot_count; i++) {
        ck_assert(gbots_is_grounded(game, game->bots[i].body));
        settled |= 1U << (gravity_nearest_planet(&game->field, game->bots[i].body->at) - game->field.planets);
    }
    ck_assert_uint_eq(settled, 0xf);
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(a_scenario_that_makes_no_sense_is_refused_with_its_line_and_cause,
           materials_whose_names_differ_only_in_case_are_refused, a_uniform_gravity_of_zero_is_no_gravity,
           a_planets_mass_follows_from_its_material_unless_it_is_given,
           the_shipped_arena_is_of_the_scale_that_the_networks_learn_and_has_a_bot_on_each_planet)
