#include "common/gravity/scale.h"
#include "support/full_size.h"
#include "support/unit.h"
#include "train/samples.h"

#include <stdio.h>

static const gravity_t level = {.law = GRAVITY_UNIFORM, .uniform = {0, -10}};

static bool aim_in(const gravity_t *field, const shot_request_t *request, aim_t *aim)
{
    return ballistics_aim(&(ballistics_t){BALLISTICS_SIMULATE, field}, request, aim);
}

START_TEST(on_level_ground_it_finds_the_low_angle_of_the_range_formula)
{
    aim_t aim;
    ck_assert(aim_in(&level, &(shot_request_t){.max_speed = 20, .target = {{30, 0}, .radius = 0.1}}, &aim));
    double angle = asin(10 * 30 / 400.0) / 2;
    ck_assert_double_eq(aim.speed, 20);
    ck_assert_double_eq_tol(aim.angle, angle, 0.003);
    ck_assert_double_eq_tol(aim.seconds, 30 / (20 * cos(angle)), 0.01);
}

START_TEST(it_reaches_to_the_greatest_range_and_no_further)
{
    aim_t aim;
    ck_assert(aim_in(&level, &(shot_request_t){.max_speed = 20, .target = {{40.3, 0}, .radius = 0.5}}, &aim));
    ck_assert(!aim_in(&level, &(shot_request_t){.max_speed = 20, .target = {{40.8, 0}, .radius = 0.5}}, &aim));
}

START_TEST(it_aims_straight_at_a_target_that_falls_as_the_rock_does)
{
    aim_t aim;
    shot_request_t request = {{.velocity = {2, 1}}, 15, {{12, 9}, {2, 1}, 0.1}, .target_falls = true};
    ck_assert(aim_in(&level, &request, &aim));
    ck_assert_double_eq_tol(aim.angle, atan2(9, 12), 0.002);
    ck_assert_double_eq_tol(aim.seconds, 1, 0.01);
}

START_TEST(it_throws_round_a_planet)
{
    gravity_t lone = {.planet_count = 1, .planets = {{{0, 0}, 200, 5}}};
    shot_request_t request = {{{5.7, 0}, .radius = 0.3}, 16, {vec2_polar(2, 5.7), .radius = 0.7}};
    aim_t aim;
    ck_assert(aim_in(&lone, &request, &aim) && throw_hits(&lone, &request, &aim, 0.004));
}

START_TEST(a_predicted_body_stays_where_it_lands)
{
    gravity_t ground = {GRAVITY_UNIFORM, {0, -10}, .planet_count = 1, .planets = {{{0, -5}, 1, 5}}};
    vec2_t path[3];
    ballistics_path(&(ballistics_t){BALLISTICS_SIMULATE, &ground}, &(flight_t){{0, 8}, .radius = 1}, 1, 3, path);
    ck_assert_double_eq_tol(path[0].y, 3, 1e-9);
    ck_assert_double_eq_tol(path[1].y, 1, 1e-9);
    ck_assert_double_eq_tol(path[2].y, 1, 1e-9);
}

/* Every degree, at every quarter of a metre a second from 4 up. */
static bool any_throw_hits(const gravity_t *field, const shot_request_t *request)
{
    for (int quarters = 64; quarters >= 16; quarters--) {
        for (int degrees = 0; degrees < 360; degrees++) {
            if (throw_hits(field, request, &(aim_t){to_radians(degrees), quarters / 4.0}, 0.1)) {
                return true;
            }
        }
    }
    return false;
}

START_TEST(it_hits_most_targets_that_an_exhaustive_search_can)
{
    random_t random = {.key = 1};
    int hits = 0, within_reach = 0;
    for (int i = sample_or_full(24, 500); i > 0; i--) {
        gravity_t field = scale_random_layout(&random);
        shot_request_t request = sample_throw(&field, &random);
        aim_t aim;
        bool hit = aim_in(&field, &request, &aim) && throw_hits(&field, &request, &aim, 0.004);
        hits += hit;
        within_reach += hit || any_throw_hits(&field, &request);
    }
    printf("the simulator hits %d of the %d targets within reach\n", hits, within_reach);
    fflush(stdout);
    ck_assert_double_gt(hits, 0.7 * within_reach);
}

UNIT_TESTS(on_level_ground_it_finds_the_low_angle_of_the_range_formula, it_reaches_to_the_greatest_range_and_no_further,
           it_aims_straight_at_a_target_that_falls_as_the_rock_does, it_throws_round_a_planet,
           a_predicted_body_stays_where_it_lands, it_hits_most_targets_that_an_exhaustive_search_can)
