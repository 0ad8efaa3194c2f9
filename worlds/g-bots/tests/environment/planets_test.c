/* Planets that move, and gravity, air and throws that change in a live run, against closed forms. */
#include "tests/fixture.h"

/* The planet starts at (20, 0), and goes round the origin in 40 s. The bots stand on it. */
#define ON_A_MOVING_PLANET \
    "settings.gravity=inverse-square", \
        "settings.planets={home: {at: [20, 0], radius: 5, mass: 200, material: crust, orbit: {period_s: 40}}}", \
        "settings.rocks={pebble: {material: stone}}", "agents.a.settings={}", "agents.b.settings={}"

static const double orbital_speed = 2 * M_PI * 20 / 40;

static body_t *pebble(const rehearsal_t *run)
{
    return fixture_game(run)->rocks[0].body;
}

static vec2_t from_home(const rehearsal_t *run, const body_t *body)
{
    return vec2_sub(body->at, fixture_game(run)->space.bodies[0].at);
}

START_TEST(the_sky_and_the_scene_have_a_planet_a_quarter_round_after_a_quarter_period)
{
    for (int sense = -1; sense <= 1; sense += 2) {
        rehearsal_t *run = fixture_new(ON_A_MOVING_PLANET,
                                       sense > 0 ? FIXTURE_AS_IT_IS : "settings.planets.home.orbit.clockwise=true");
        rehearsal_run(run, 300);
        const gbots_sky_t *sky = gbots_sense(fixture_game(run), &(world_call_t){.scratch = &run->arena}, 0, NULL).data;
        ck_assert_uint_eq(sky->planets.count, 1);
        ck_assert_str_eq(sky->planets.names[0], "home");
        ck_assert_double_lt(vec2_distance(sky->planets.items[0].at, (vec2_t){0, 20 * sense}), 1e-12);
        ck_assert_double_lt(vec2_distance(sky->planets.items[0].velocity, (vec2_t){-orbital_speed, 0}), 1e-12);
        ck_assert_double_eq_tol(rehearsal_entity(run, "planet home")->position.y, 20 * sense, 1e-12);
        rehearsal_destroy(&run);
    }
}

START_TEST(what_rests_on_a_planet_keeps_its_spot_for_a_whole_orbit)
{
    rehearsal_t *run = fixture_new(ON_A_MOVING_PLANET);
    const body_t *bodies[] = {fixture_bot(run, "a")->body, pebble(run)};
    vec2_t spots[] = {from_home(run, bodies[0]), from_home(run, bodies[1])};
    for (int tick = 0; tick < 1200; tick++) {
        rehearsal_run(run, 1);
        for (int i = 0; i < 2; i++) {
            ck_assert(gbots_is_at_rest(fixture_game(run), bodies[i]));
            ck_assert_double_lt(vec2_distance(from_home(run, bodies[i]), spots[i]), 1e-4);
        }
    }
    rehearsal_destroy(&run);
}

START_TEST(a_bot_drives_over_a_moving_planet_at_its_own_speed)
{
    rehearsal_t *run = fixture_new(ON_A_MOVING_PLANET, "agents.b.count=0", "settings.rocks={}");
    fixture_steer(run, "a", "{drive: 1}", 90);
    const body_t *bot = fixture_bot(run, "a")->body;
    ck_assert_double_eq_tol(vec2_distance(bot->velocity, fixture_game(run)->space.bodies[0].velocity), 3.5, 0.01);
    rehearsal_destroy(&run);
}

START_TEST(a_planet_knocks_a_rock_away_at_one_plus_the_elasticity_times_its_speed)
{
    rehearsal_t *run = fixture_new(ON_A_MOVING_PLANET, "settings.gravity=none", "settings.rocks.pebble.at=[20, 5.31]");
    rehearsal_run(run, 1);
    ck_assert_double_eq_tol(pebble(run)->velocity.y, (1 + sqrt(0.4 * 0.5)) * orbital_speed, 1e-4);
    rehearsal_destroy(&run);
}

START_TEST(a_thrown_rock_is_harmless_once_it_lies_on_a_moving_planet)
{
    rehearsal_t *run = fixture_new(ON_A_MOVING_PLANET, "agents.b.count=0");
    const body_t *bot = fixture_bot(run, "a")->body;
    pebble(run)->at = vec2_step(bot->at, vec2_unit(from_home(run, bot)), 1);
    fixture_throw(run, "a", to_degrees(bot->angle) / 2, 0.1);
    ck_assert_int_eq(fixture_game(run)->rocks[0].state->status, GBOTS_ROCK_STATUS_THROWN);
    rehearsal_run(run, 150);
    ck_assert_int_eq(fixture_game(run)->rocks[0].state->status, GBOTS_ROCK_STATUS_LOOSE);
    rehearsal_destroy(&run);
}

START_TEST(a_planet_may_pass_over_an_ejected_bot)
{
    rehearsal_t *run = fixture_new(ON_A_MOVING_PLANET, "agents.c={role: player, settings: {at: [19, 6]}}");
    ck_assert_pstr_eq(rehearsal_tell(run, "referee", "request", "ejection", "{bot: c}"), NULL);
    rehearsal_run(run, 50);
    ck_assert_double_lt(vec2_length(from_home(run, fixture_bot(run, "c")->body)), 5);
    rehearsal_t *fork = rehearsal_fork(run);
    rehearsal_run(run, 10);
    rehearsal_run(fork, 10);
    ck_assert_uint_eq(muster_engine_digest(fork->engine), muster_engine_digest(run->engine));
    rehearsal_destroy(&fork);
    rehearsal_destroy(&run);
}

START_TEST(a_falling_rock_follows_each_change_of_gravity_and_air)
{
    rehearsal_t *run = fixture_new("settings.rocks.pebble.at=[-5, 30]");
    rehearsal_run(run, 15);
    rehearsal_apply(run, "{set: {settings.uniform_gravity: [0, -2]}}");
    rehearsal_run(run, 30);
    ck_assert_double_eq_tol(pebble(run)->velocity.y, -8 * 0.5 - 2, 1e-9);
    rehearsal_apply(run, "{set: {settings.gravity: none, settings.air_resistance: 1}}");
    rehearsal_run(run, 30);
    ck_assert_double_eq_tol(pebble(run)->velocity.y, -6 / M_E, 1e-4);
    rehearsal_destroy(&run);
}

START_TEST(a_new_gravitational_constant_scales_the_pull_and_too_large_a_one_changes_nothing)
{
    rehearsal_t *run =
        fixture_new(ON_A_MOVING_PLANET, "settings.planets.home.mass=400", "settings.rocks.pebble.at=[0, 0]");
    rehearsal_apply(run, "{set: {settings.gravitational_constant: 3}}");
    problem_t problem;
    ck_assert(!muster_engine_set(run->engine, "settings.gravitational_constant=1000", &problem));
    assert_contains(problem.text, "settings.gravitational_constant: gives a surface gravity of 1.6e+04");
    rehearsal_run(run, 1);
    ck_assert_double_eq_tol(pebble(run)->velocity.x, 3 * 400.0 / (20 * 20) / 30, 1e-4);
    rehearsal_destroy(&run);
}

START_TEST(a_new_throw_speed_holds_for_the_next_throw)
{
    rehearsal_t *run = fixture_new(FIXTURE_AS_IT_IS);
    rehearsal_apply(run, "{set: {settings.bot.throw_speed: 25}}");
    fixture_throw(run, "a", 180, 1);
    ck_assert_double_eq_tol(pebble(run)->velocity.x, -25, 1e-6);
    rehearsal_destroy(&run);
}

/* A throw that was planned with the old value of any one of them would miss. */
START_TEST(a_player_aims_by_the_new_settings)
{
    rehearsal_t *run =
        fixture_with(fixture_everybody, "agents.b.settings={kind: idle, at: [20, 0.69]}",
                     "settings.bot.drive_speed=0.1", "settings.bot.launch_speed=0.1", "settings.hits_to_eject=1");
    rehearsal_run(run, 10);
    rehearsal_apply(run, "{set: {settings.uniform_gravity: [0, -14], settings.air_resistance: 0.4, "
                         "settings.bot.throw_speed: 26}}");
    rehearsal_run(run, 200);
    ck_assert_int_eq(rehearsal_tally(run, "throws"), 1);
    ck_assert_int_eq(rehearsal_tally(run, "hits"), 1);
    rehearsal_destroy(&run);
}

UNIT_TESTS(the_sky_and_the_scene_have_a_planet_a_quarter_round_after_a_quarter_period,
           what_rests_on_a_planet_keeps_its_spot_for_a_whole_orbit, a_bot_drives_over_a_moving_planet_at_its_own_speed,
           a_planet_knocks_a_rock_away_at_one_plus_the_elasticity_times_its_speed,
           a_thrown_rock_is_harmless_once_it_lies_on_a_moving_planet, a_planet_may_pass_over_an_ejected_bot,
           a_falling_rock_follows_each_change_of_gravity_and_air,
           a_new_gravitational_constant_scales_the_pull_and_too_large_a_one_changes_nothing,
           a_new_throw_speed_holds_for_the_next_throw, a_player_aims_by_the_new_settings)
