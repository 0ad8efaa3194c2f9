#include "common/gravity/scale.h"
#include "support/unit.h"
#include "train/samples.h"

static const aim_t along_x = {.angle = 0, .speed = 10};

static bool hits(const gravity_t *field, flight_t target)
{
    return throw_hits(field, &(shot_request_t){{.radius = 0.3}, 10, target}, &along_x, 0.1);
}

START_TEST(a_throw_hits_when_the_circles_touch_within_the_horizon)
{
    gravity_t empty = {0};
    ck_assert(hits(&empty, (flight_t){{10.5, 0.99}, .radius = 0.7}));
    ck_assert(!hits(&empty, (flight_t){{10.5, 1.01}, .radius = 0.7}));
    ck_assert(hits(&empty, (flight_t){{20, 6}, {0, -3}, 0.7}));
    ck_assert(!hits(&empty, (flight_t){{41.1, 0}, .radius = 0.7}));
}

START_TEST(a_planet_in_the_way_stops_a_throw)
{
    gravity_t wall = {GRAVITY_NONE, .planet_count = 1, .planets = {{{5, 2.2}, 1, 2}}};
    ck_assert(!hits(&wall, (flight_t){{10, 0}, .radius = 0.7}));
}

START_TEST(a_practice_throw_goes_from_one_planet_to_another)
{
    random_t random = {.key = 1};
    for (int i = 0; i < 200; i++) {
        gravity_t field = scale_random_layout(&random);
        shot_request_t request = sample_throw(&field, &random);
        const planet_t *there = gravity_nearest_planet(&field, request.target.position);
        ck_assert_ptr_ne(gravity_nearest_planet(&field, request.body.position), there);
        ck_assert_double_eq_tol(planet_altitude(there, request.target.position), SCALE_BOT_RADIUS, 1e-9);
    }
}

UNIT_TESTS(a_throw_hits_when_the_circles_touch_within_the_horizon, a_planet_in_the_way_stops_a_throw,
           a_practice_throw_goes_from_one_planet_to_another)
