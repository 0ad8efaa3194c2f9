#include "tests/fixture.h"

#include <muster/alloc.h>

#define FALL_IN_A_TICK (8.0 / 30)

START_TEST(a_bot_drives_round_its_planet_upright_and_brakes_to_a_stop)
{
    rehearsal_t *run = fixture_new("settings.gravity=inverse-square", "settings.rocks={}",
                                   "settings.planets.ground={at: [0, -5], radius: 5, material: crust}",
                                   "agents.b.role=onlooker", "agents.b.external=true");
    const body_t *body = fixture_bot(run, "a")->body;
    fixture_steer(run, "a", "{drive: 1}", 150);
    vec2_t up = vec2_unit(vec2_sub(body->at, (vec2_t){0, -5}));
    ck_assert_double_lt(up.y, -0.9);
    ck_assert_double_eq_tol(vec2_dot(body->velocity, gbots_right(up)), 3.5, 0.01);
    ck_assert_double_lt(vec2_distance(bot_up(fixture_bot(run, "a")), up), 1e-9);
    ck_assert_double_lt(vec2_distance(vec2_polar(fixture_bot(run, "a")->state->aim, 1), up), 1e-9);
    fixture_steer(run, "a", "{}", 30);
    ck_assert(body_is_still(body));
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_launch_is_as_fast_as_its_charge_which_is_full_after_a_second)
{
    static const struct {
        int ticks;
        const char *release;
        double speed;
    } cases[] = {{15, "{}", 7}, {30, "{}", 14}, {60, "{}", 14}, {30, "{power: 0.25}", 3.5}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rehearsal_t *run = fixture_new(FIXTURE_AS_IT_IS);
        fixture_steer(run, "a", "{launch: 1}", cases[i].ticks);
        ck_assert(body_is_still(fixture_bot(run, "a")->body));
        fixture_steer(run, "a", cases[i].release, 1);
        ck_assert_double_eq_tol(fixture_bot(run, "a")->body->velocity.y, cases[i].speed - FALL_IN_A_TICK, 1e-9);
        fixture_steer(run, "a", "{launch: 1}", 5);
        fixture_steer(run, "a", "{}", 1);
        ck_assert_int_eq(rehearsal_tally(run, "launches"), 1);
        rehearsal_destroy(&run);
    }
}
END_TEST

START_TEST(the_thrusters_work_in_flight_and_not_on_the_ground)
{
    rehearsal_t *run = fixture_new("agents.b.settings.at=[6, 20]", "settings.bot.thrust=20");
    fixture_steer(run, "a", "{thrust_right: -1, thrust_up: 1}", 0);
    fixture_steer(run, "b", "{thrust_right: -1, thrust_up: 0.5}", 15);
    ck_assert(body_is_still(fixture_bot(run, "a")->body));
    ck_assert_double_lt(vec2_distance(fixture_bot(run, "b")->body->velocity, (vec2_t){-10, (10 - 8) * 0.5}), 1e-9);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_throw_leaves_in_the_direction_of_the_arm)
{
    rehearsal_t *run = fixture_new(FIXTURE_AS_IT_IS);
    fixture_throw(run, "a", 120, 0.5);
    vec2_t expected = {-4, 4 * sqrt(3) - FALL_IN_A_TICK};
    ck_assert_double_lt(vec2_distance(fixture_game(run)->rocks[0].body->velocity, expected), 1e-9);
    ck_assert_int_eq(rehearsal_tally(run, "bots.a.throws"), 1);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_mouse_that_lies_still_does_not_undo_the_keys)
{
    rehearsal_t *run = fixture_new(FIXTURE_AS_IT_IS);
    fixture_steer(run, "a", "{aim_deg: 0, turn: 1}", 15);
    fixture_steer(run, "a", "{aim_deg: 0}", 1);
    ck_assert_double_eq_tol(fixture_bot(run, "a")->state->aim, 1, 1e-9);
    fixture_steer(run, "a", "{aim_deg: 270}", 1);
    ck_assert_double_eq_tol(fixture_bot(run, "a")->state->aim, -M_PI / 2, 1e-9);
    rehearsal_destroy(&run);
}
END_TEST

static bool picks_up(const char *rock)
{
    rehearsal_t *run = fixture_new(rock);
    fixture_steer(run, "a", "{pick_up: 1}", 0);
    fixture_steer(run, "a", "{}", 1);
    bool holds = gbots_rock_held(fixture_game(run), fixture_bot(run, "a"));
    rehearsal_destroy(&run);
    return holds;
}

START_TEST(a_tap_picks_up_a_rock_that_is_near_slow_and_small_enough)
{
    ck_assert(picks_up("settings.rocks.pebble.velocity=[-4.9, 0]"));
    ck_assert(!picks_up("settings.rocks.pebble.velocity=[-5.1, 0]"));
    ck_assert(!picks_up("settings.rocks.pebble.at=[-1.5, 0.3]"));
    ck_assert(!picks_up("settings.rocks.pebble={at: [-1.6, 0.8], radius: 0.8, material: stone}"));
}
END_TEST

START_TEST(the_seed_and_not_the_name_decides_who_gets_a_rock)
{
    int won_by_a = 0;
    for (int seed = 0; seed < 40; seed++) {
        arena_t arena = {0};
        rehearsal_t *run = fixture_new("agents.b.settings.at=[-2.4, 0.7]", arena_format(&arena, "seed=%d", seed));
        fixture_steer(run, "a", "{pick_up: 1}", 0);
        fixture_steer(run, "b", "{pick_up: 1}", 1);
        won_by_a += gbots_rock_held(fixture_game(run), fixture_bot(run, "a")) != NULL;
        rehearsal_destroy(&run);
        arena_release(&arena);
    }
    ck_assert(won_by_a >= 10 && won_by_a <= 30);
}
END_TEST

START_TEST(a_value_out_of_range_or_not_finite_is_turned_down_whole)
{
    rehearsal_t *run = fixture_new(FIXTURE_AS_IT_IS);
    assert_contains(rehearsal_tell(run, "a", "request", "steering", "{drive: 1.5}"), "drive: 1.5 is above");
    assert_contains(rehearsal_tell(run, "a", "request", "steering", "{drive: 1, power: -1}"), "power: -1 is below");
    assert_contains(rehearsal_tell(run, "a", "request", "steering", "{drive: 1, aim_deg: 1e300}"), "aim_deg");
    assert_contains(rehearsal_tell(run, "a", "request", "steering", "{drive: .nan}"), "drive: expected a finite");
    assert_contains(rehearsal_tell(run, "a", "request", "steering", "{drive: 1, turn: -.inf}"),
                    "turn: expected a finite");
    assert_contains(rehearsal_tell(run, "referee", "request", "steering", "{drive: 1}"), "only a player");
    rehearsal_run(run, 5);
    ck_assert(body_is_still(fixture_bot(run, "a")->body));
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_killed_players_bot_stops_and_fires_nothing)
{
    rehearsal_t *run = fixture_new(FIXTURE_AS_IT_IS);
    fixture_steer(run, "a", "{drive: 0.5, pick_up: 1, launch: 1, throw: 1}", 20);
    rehearsal_apply(run, "{kill: a}");
    rehearsal_run(run, 20);
    ck_assert(body_is_still(fixture_bot(run, "a")->body));
    ck_assert_int_eq(rehearsal_tally(run, "launches") + rehearsal_tally(run, "throws"), 0);
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(a_bot_drives_round_its_planet_upright_and_brakes_to_a_stop,
           a_launch_is_as_fast_as_its_charge_which_is_full_after_a_second,
           the_thrusters_work_in_flight_and_not_on_the_ground, a_throw_leaves_in_the_direction_of_the_arm,
           a_mouse_that_lies_still_does_not_undo_the_keys, a_tap_picks_up_a_rock_that_is_near_slow_and_small_enough,
           the_seed_and_not_the_name_decides_who_gets_a_rock, a_value_out_of_range_or_not_finite_is_turned_down_whole,
           a_killed_players_bot_stops_and_fires_nothing)
