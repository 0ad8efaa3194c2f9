#include "common/ballistics/ballistics.h"
#include "support/unit.h"

static const gravity_t field = {.planet_count = 1, .planets = {{{0, -10}, 200, 5}}};
static const ballistics_t straight = {BALLISTICS_STRAIGHT, &field};

static bool aim_at(vec2_t place, vec2_t velocity, aim_t *aim)
{
    return ballistics_aim(&straight, &(shot_request_t){{.radius = 0.3}, 5, {place, velocity, 0.7}}, aim);
}

START_TEST(a_moving_target_is_led_as_if_nothing_pulled)
{
    aim_t aim;
    ck_assert(aim_at((vec2_t){8, 0}, (vec2_t){0, 3}, &aim));
    ck_assert_double_eq_tol(aim.angle, atan2(3, 4), 1e-12);
    ck_assert_double_eq_tol(aim.seconds, 2, 1e-12);
    ck_assert_double_eq(aim.speed, 5);
}

START_TEST(a_target_that_is_hidden_too_far_or_too_fast_gets_no_throw)
{
    aim_t aim;
    ck_assert(!aim_at((vec2_t){0, -16}, (vec2_t){0, 0}, &aim));
    ck_assert(!aim_at((vec2_t){21, 0}, (vec2_t){0, 0}, &aim));
    ck_assert(!aim_at((vec2_t){3, 0}, (vec2_t){6, 0}, &aim));
}

START_TEST(a_prediction_keeps_the_velocity)
{
    vec2_t place = ballistics_predict(&straight, &(flight_t){{1, 2}, {3, 4}}, 2);
    ck_assert_double_eq(vec2_distance(place, (vec2_t){7, 10}), 0);
}

UNIT_TESTS(a_moving_target_is_led_as_if_nothing_pulled, a_target_that_is_hidden_too_far_or_too_fast_gets_no_throw,
           a_prediction_keeps_the_velocity)
