#include "common/bodies/space.h"
#include "common/gravity/flight.h"
#include "common/gravity/scale.h"
#include "support/unit.h"

static const gravity_t lone = {.planet_count = 1, .planets = {{{0, 0}, 250, 5}}};

START_TEST(a_circular_orbit_closes_after_keplers_period)
{
    flight_t body = {{10, 0}, {0, 5}, 0.3};
    ck_assert_ptr_null(flight_advance(&body, &lone, 2 * M_PI * sqrt(1000.0 / 250), 1.0 / 240));
    ck_assert_double_lt(vec2_distance(body.position, (vec2_t){10, 0}), 1e-3);
}

START_TEST(uniform_gravity_gives_a_parabola_at_any_step)
{
    flight_t body = {{0, 0}, {3, 8}, 0.3};
    flight_advance(&body, &(gravity_t){.law = GRAVITY_UNIFORM, .uniform = {0, -10}}, 2, 0.7);
    ck_assert_double_lt(vec2_distance(body.position, (vec2_t){6, -4}), 1e-12);
}

START_TEST(air_slows_a_body_exponentially)
{
    flight_t body = {{0, 0}, {10, 0}, 0.3};
    flight_advance(&body, &(gravity_t){.drag = 0.5}, 2, 0.01);
    ck_assert_double_eq_tol(body.velocity.x, 10 / M_E, 1e-4);
    ck_assert_double_eq_tol(body.position.x, 20 * (1 - 1 / M_E), 1e-4);
}

START_TEST(a_body_stops_at_the_first_surface_however_fast_it_is)
{
    gravity_t row = {.law = GRAVITY_NONE, .planet_count = 2, .planets = {{{40, 0}, 1, 4}, {{20, 0}, 1, 4}}};
    flight_t body = {{0, 3}, {1e4, 0}, 1};
    ck_assert_ptr_eq(flight_step(&body, &row, 1), &row.planets[1]);
    ck_assert_double_eq_tol(body.position.x, 16, 1e-9);
    ck_assert_double_eq(vec2_length(body.velocity), 0);
}

START_TEST(a_body_on_the_ground_may_leave_but_not_sink)
{
    flight_t rising = {{5.2, 0}, {5, 0}, 0.3}, resting = {{5.2, 0}, {0, 0}, 0.3};
    ck_assert_ptr_null(flight_step(&rising, &lone, 0.1));
    ck_assert_ptr_nonnull(flight_step(&resting, &lone, 0.1));
    ck_assert_double_eq(resting.position.x, 5.2);
}

START_TEST(only_an_outward_body_above_escape_speed_is_escaping)
{
    ck_assert(flight_is_escaping(&(flight_t){{20, 0}, {5.01, 0}}, &lone));
    ck_assert(!flight_is_escaping(&(flight_t){{20, 0}, {4.99, 0}}, &lone));
    ck_assert(!flight_is_escaping(&(flight_t){{20, 0}, {-9, 0}}, &lone));
    ck_assert(!flight_is_escaping(&(flight_t){{20, 0}, {99, 0}}, &(gravity_t){.law = GRAVITY_UNIFORM}));
}

START_TEST(a_flight_agrees_with_the_solver_of_the_world)
{
    random_t random = {.key = 1};
    int ticks = 0;
    for (int i = 0; i < 60; i++) {
        gravity_t field = scale_random_layout(&random);
        field.drag = i % 2 ? 0.2 : 0;
        double up = random_between(&random, -M_PI, M_PI);
        flight_t rock = {planet_point(&field.planets[0], up, SCALE_BOT_RADIUS),
                         vec2_polar(up + random_between(&random, -1.5, 1.5), random_between(&random, 6, 16)), 0.3};
        body_t body = {.radius = rock.radius, .material.density = 1, .at = rock.position, .velocity = rock.velocity};
        space_t space = {.field = &field, .bodies = &body, .count = 1};
        for (int tick = 0; tick < 120 && !flight_advance(&rock, &field, 1.0 / 30, 1.0 / 240); tick++, ticks++) {
            space_step(&space, 1.0 / 30);
            ck_assert_double_lt(vec2_distance(body.at, rock.position), 0.03);
        }
        space_release(&space);
    }
    ck_assert_int_gt(ticks, 3000);
}

/* On so wide a circle, it moves along the y axis at 3 m/s. */
static const gravity_t passing = {.moves = true, .planet_count = 1, .planets = {{{0, 0}, 250, 5, {-3e8, 0}, 1e-8}}};

START_TEST(an_orbit_goes_along_with_a_moving_planet)
{
    flight_t body = {{10, 0}, {0, 5 + 3}, 0.3};
    double period = 2 * M_PI * sqrt(1000.0 / 250);
    ck_assert_ptr_null(flight_advance(&body, &passing, period, 1.0 / 240));
    ck_assert_double_lt(vec2_distance(body.position, (vec2_t){10, 3 * period}), 1e-3);
}

START_TEST(a_moving_planet_runs_into_a_body_that_stands_still)
{
    gravity_t field = passing;
    field.law = GRAVITY_NONE;
    flight_t body = {{0, 12}, .radius = 1};
    ck_assert_ptr_nonnull(flight_advance(&body, &field, 4, 0.3));
    ck_assert_double_eq_tol(body.age, (12 - 5 - 1) / 3.0, 1e-6);
}

UNIT_TESTS(an_orbit_goes_along_with_a_moving_planet, a_moving_planet_runs_into_a_body_that_stands_still,
           a_flight_agrees_with_the_solver_of_the_world, a_circular_orbit_closes_after_keplers_period,
           uniform_gravity_gives_a_parabola_at_any_step, air_slows_a_body_exponentially,
           a_body_stops_at_the_first_surface_however_fast_it_is, a_body_on_the_ground_may_leave_but_not_sink,
           only_an_outward_body_above_escape_speed_is_escaping)
