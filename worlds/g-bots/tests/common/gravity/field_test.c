#include "common/gravity/field.h"
#include "support/unit.h"

static const gravity_t pair = {.planet_count = 2, .planets = {{{0, 0}, 100, 2}, {{30, 0}, 400, 10}}};

START_TEST(pulls_add_up_by_the_inverse_square)
{
    ck_assert_double_eq_tol(gravity_at(&pair, (vec2_t){5, 0}).x, -100.0 / 25 + 400.0 / 625, 1e-12);
    ck_assert_double_eq_tol(vec2_length(gravity_at(&pair, (vec2_t){10, 0})), 0, 1e-12);
    vec2_t pull = gravity_at(&pair, (vec2_t){0, 40});
    ck_assert_double_eq_tol(pull.x, 0.16 * 0.6, 1e-12);
    ck_assert_double_eq_tol(pull.y, -0.0625 - 0.16 * 0.8, 1e-12);
}

START_TEST(a_planet_does_not_pull_at_its_own_centre)
{
    ck_assert_double_eq_tol(gravity_at(&pair, (vec2_t){0, 0}).x, 400.0 / 900, 1e-12);
}

START_TEST(planets_do_not_pull_under_the_other_laws)
{
    gravity_t field = pair;
    field.uniform = (vec2_t){1, -9};
    field.law = GRAVITY_UNIFORM;
    ck_assert_double_eq(vec2_distance(gravity_at(&field, (vec2_t){5, 0}), field.uniform), 0);
    field.law = GRAVITY_NONE;
    ck_assert_double_eq(vec2_length(gravity_at(&field, (vec2_t){5, 0})), 0);
}

START_TEST(the_nearest_planet_is_that_with_the_nearest_surface)
{
    ck_assert_ptr_eq(gravity_nearest_planet(&pair, (vec2_t){10.9, 0}), &pair.planets[0]);
    ck_assert_ptr_eq(gravity_nearest_planet(&pair, (vec2_t){11.1, 0}), &pair.planets[1]);
    ck_assert_ptr_null(gravity_nearest_planet(&(gravity_t){0}, (vec2_t){0, 0}));
}

START_TEST(two_planets_come_as_near_as_their_circles_allow)
{
    planet_t fixed = {{0, 3}, .radius = 1}, inner = {{10, 0}, .radius = 1, .rate = 1};
    planet_t outer = {{-15, 0}, .radius = 2, .rate = 1}, faster = {{-15, 0}, .radius = 2, .rate = 2};
    planet_t crossing = {{22, 0}, .radius = 2, .hub = {15, 0}, .rate = -1};
    ck_assert_double_eq_tol(planet_least_gap(&fixed, &inner), 10 - 3 - 2, 1e-12);
    ck_assert_double_eq_tol(planet_least_gap(&inner, &outer), 25 - 3, 1e-12);
    ck_assert_double_eq_tol(planet_least_gap(&inner, &faster), 5 - 3, 1e-12);
    ck_assert_double_eq_tol(planet_least_gap(&inner, &crossing), -3, 1e-12);
}

UNIT_TESTS(two_planets_come_as_near_as_their_circles_allow, pulls_add_up_by_the_inverse_square,
           a_planet_does_not_pull_at_its_own_centre, planets_do_not_pull_under_the_other_laws,
           the_nearest_planet_is_that_with_the_nearest_surface)
