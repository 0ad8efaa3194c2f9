/* The solver against closed forms. */
#include "common/bodies/space.h"
#include "common/gravity/scale.h"
#include "support/unit.h"

#define TICK (1.0 / 30)
#define G 8.0

static const material_t stone = {2, 0.5, 0.8, 0.6, 0.4};
static const gravity_t empty = {.law = GRAVITY_NONE};
static const gravity_t downwards = {.law = GRAVITY_UNIFORM, .uniform = {0, -G}};
static const gravity_t one_planet = {.planet_count = 1, .planets = {{{0, 0}, 200, 5}}};

static body_t disc(material_t material, double radius, vec2_t at, vec2_t velocity)
{
    return (body_t){.radius = radius, .material = material, .at = at, .velocity = velocity};
}

static body_t fixed(material_t material, double radius, vec2_t at)
{
    return (body_t){.radius = radius, .material = material, .mount = MOUNT_FIXED, .at = at};
}

/* Its top is the line y = 0, as near as makes no difference. */
static body_t ground(material_t material)
{
    return fixed(material, 1e6, (vec2_t){0, -1e6});
}

static void run(const gravity_t *field, body_t *bodies, size_t count, int ticks)
{
    space_t space = {field, bodies, count};
    for (int i = 0; i < ticks; i++) {
        space_step(&space, TICK);
    }
    space_release(&space);
}

static double orbital_energy(const body_t *body)
{
    return vec2_dot(body->velocity, body->velocity) / 2 - one_planet.planets[0].mass / vec2_length(body->at);
}

START_TEST(a_circular_orbit_has_keplers_period)
{
    body_t moon = disc(stone, 0.3, (vec2_t){6, 0}, (vec2_t){0, sqrt(200.0 / 6)});
    double turned = 0;
    for (int i = 0; i < 3000; i++) {
        vec2_t from = moon.at;
        run(&one_planet, &moon, 1, 1);
        turned += atan2(vec2_cross(from, moon.at), vec2_dot(from, moon.at));
    }
    double period = 2 * M_PI * sqrt(6 * 6 * 6 / 200.0);
    ck_assert_double_eq_tol(3000 * TICK * 2 * M_PI / turned, period, 1e-4 * period);
}
END_TEST

START_TEST(circular_and_elliptic_orbits_keep_their_energy_for_a_hundred_turns)
{
    for (int elliptic = 0; elliptic <= 1; elliptic++) {
        body_t bodies[] = {fixed(stone, 5, (vec2_t){0}),
                           disc(stone, 0.3, (vec2_t){6, 0}, (vec2_t){0, sqrt(200.0 / 6) * (elliptic ? 1.25 : 1)})};
        double energy = orbital_energy(&bodies[1]);
        double period = 2 * M_PI * sqrt(pow(-200 / (2 * energy), 3) / 200);
        double worst = 0;
        for (int i = 0; i < 100 * period / TICK; i++) {
            run(&one_planet, bodies, 2, 1);
            worst = fmax(worst, fabs(orbital_energy(&bodies[1]) / energy - 1));
        }
        ck_assert_double_lt(worst, 1e-3);
    }
}
END_TEST

START_TEST(a_body_comes_back_just_below_escape_speed_and_leaves_just_above)
{
    double escape = sqrt(2 * 200 / 5.3);
    body_t slow = disc(stone, 0.3, (vec2_t){5.3, 0}, (vec2_t){0.99 * escape, 0});
    body_t fast = disc(stone, 0.3, (vec2_t){5.3, 0}, (vec2_t){1.01 * escape, 0});
    for (int i = 0; i < 20000 && slow.velocity.x > 0; i++) {
        run(&one_planet, &slow, 1, 1);
    }
    ck_assert_double_le(slow.velocity.x, 0);
    ck_assert_double_eq_tol(slow.at.x, 5.3 / (1 - 0.99 * 0.99), 1);
    run(&one_planet, &fast, 1, 20000);
    ck_assert_double_eq_tol(sqrt(2 * orbital_energy(&fast)), escape * sqrt(1.01 * 1.01 - 1), 0.005);
}
END_TEST

START_TEST(a_bounce_reaches_the_square_of_the_elasticity)
{
    for (int i = 0; i < 40; i++) {
        material_t material = {.density = 1, .elasticity = 0.3 + 0.1 * (i % 8)};
        double height = 1 + 0.237 * i;
        body_t bodies[] = {ground(material), disc(material, 0.3, (vec2_t){0, 0.3 + height}, (vec2_t){0})};
        const body_t *ball = &bodies[1];
        for (int tick = 0; tick < 100 && ball->velocity.y <= 0; tick++) {
            run(&downwards, bodies, 2, 1);
        }
        double apex = ball->at.y - 0.3 + ball->velocity.y * ball->velocity.y / (2 * G);
        ck_assert_double_eq_tol(apex / height, material.elasticity * material.elasticity, 1e-4);
    }
}
END_TEST

START_TEST(a_sliding_disc_comes_to_roll_at_two_thirds_of_its_speed)
{
    material_t material = {.density = 2, .static_friction = 0.4, .kinetic_friction = 0.25};
    body_t bodies[] = {ground(material), disc(material, 0.3, (vec2_t){0, 0.3}, (vec2_t){6, 0})};
    run(&downwards, bodies, 2, 15);
    ck_assert_double_eq_tol(bodies[1].velocity.x, 6 - 0.25 * G * 0.5, 1e-3);
    run(&downwards, bodies, 2, 45);
    ck_assert_double_eq_tol(bodies[1].velocity.x, 4, 1e-3);
    ck_assert_double_eq_tol(-bodies[1].spin * 0.3, 4, 1e-3);
}
END_TEST

START_TEST(rolling_friction_stops_a_disc_after_the_distance_of_its_closed_form)
{
    body_t bodies[] = {ground(stone), disc(stone, 0.3, (vec2_t){0, 0.3}, (vec2_t){3, 0})};
    bodies[1].spin = -3 / 0.3;
    run(&downwards, bodies, 2, 60);
    ck_assert(body_is_still(&bodies[1]));
    ck_assert_double_eq_tol(bodies[1].at.x, 3 * 3 / (2 * (2.0 / 3 * 0.4 * G)), 1e-3);
}
END_TEST

START_TEST(static_friction_holds_on_a_slope_where_kinetic_friction_would_not)
{
    gravity_t sloping = {.law = GRAVITY_UNIFORM, .uniform = {0.7 * G, -G}};
    body_t bodies[] = {ground(stone), disc(stone, 0.7, (vec2_t){0, 0.7}, (vec2_t){0})};
    bodies[1].mount = MOUNT_UPRIGHT;
    run(&sloping, bodies, 2, 30);
    ck_assert(body_is_still(&bodies[1]));
    ck_assert_double_eq_tol(bodies[1].angle, atan2(1, -0.7), 1e-12);
    bodies[1].velocity.x = 1;
    run(&sloping, bodies, 2, 30);
    ck_assert_double_eq_tol(bodies[1].velocity.x, 1 + (0.7 - 0.6) * G, 1e-3);
}
END_TEST

START_TEST(air_slows_a_body_exponentially)
{
    gravity_t air = {.law = GRAVITY_NONE, .drag = 0.5};
    body_t body = disc(stone, 0.3, (vec2_t){0}, (vec2_t){10, 0});
    run(&air, &body, 1, 60);
    ck_assert_double_eq_tol(body.velocity.x, 10 * exp(-1), 1e-4);
}
END_TEST

typedef struct {
    vec2_t linear;
    double angular, energy;
} totals_t;

static totals_t totals_of(const body_t *bodies, size_t count)
{
    totals_t sum = {{0}};
    for (const body_t *body = bodies; body < bodies + count; body++) {
        double mass = body_mass(body), inertia = body_inertia(body);
        sum.linear = vec2_step(sum.linear, body->velocity, mass);
        sum.angular += mass * vec2_cross(body->at, body->velocity) + inertia * body->spin;
        sum.energy += (mass * vec2_dot(body->velocity, body->velocity) + inertia * body->spin * body->spin) / 2;
    }
    return sum;
}

START_TEST(a_pile_up_keeps_momentum_and_loses_energy)
{
    random_t random = {1};
    for (int round = 0; round < 30; round++) {
        body_t bodies[8];
        for (size_t i = 0; i < 8; i++) {
            vec2_t at = vec2_polar(M_PI * (double)i / 4, random_between(&random, 3, 4));
            bodies[i] = disc(stone, random_between(&random, 0.2, 1), at, vec2_step((vec2_t){1, 2}, at, -3));
            bodies[i].spin = random_between(&random, -9, 9);
        }
        totals_t before = totals_of(bodies, 8);
        run(&empty, bodies, 8, 30);
        totals_t after = totals_of(bodies, 8);
        ck_assert_double_lt(vec2_distance(before.linear, after.linear), 1e-9);
        ck_assert_double_eq_tol(before.angular, after.angular, 0.01);
        ck_assert_double_lt(after.energy, 0.9 * before.energy);
    }
}
END_TEST

START_TEST(a_rock_falls_bounces_rolls_and_stops)
{
    body_t bodies[] = {fixed(stone, 5, (vec2_t){0}), disc(stone, 0.3, (vec2_t){0, 9}, (vec2_t){3, 0})};
    const body_t *rock = &bodies[1];
    int bounces = 0, rolling_ticks = 0, ticks = 0;
    for (; ticks < 900 && !body_is_still(rock); ticks++) {
        bool was_falling = vec2_dot(rock->at, rock->velocity) < 0;
        run(&one_planet, bodies, 2, 1);
        bounces += was_falling && vec2_dot(vec2_unit(rock->at), rock->velocity) > 0.3;
        rolling_ticks +=
            body_gap(rock, bodies) < 1e-3 && fabs(vec2_length(rock->velocity) - fabs(rock->spin) * 0.3) < 1e-3;
    }
    ck_assert_int_ge(bounces, 2);
    ck_assert_int_ge(rolling_ticks, 15);
    ck_assert(body_is_still(rock));
    ck_assert_double_eq_tol(body_gap(rock, bodies), 0, 1e-5);
}
END_TEST

static void assert_lies_still(const gravity_t *field, body_t *bodies, size_t count)
{
    body_t *rock = &bodies[count - 1];
    run(field, bodies, count, 300);
    ck_assert_double_eq_tol(body_gap(rock, rock - 1), 0, 1e-5);
    ck_assert_double_eq_tol(body_gap(rock, rock - 2), 0, 1e-5);
    double travelled = 0;
    for (int i = 0; i < 10000; i++) {
        body_t was = *rock;
        run(field, bodies, count, 1);
        travelled += vec2_distance(was.at, rock->at) + fabs(was.angle - rock->angle) * rock->radius;
    }
    ck_assert_double_lt(travelled, 1e-6 * rock->radius);
}

START_TEST(a_rock_on_two_supports_lies_still)
{
    material_t ice = {.density = 1, .elasticity = 0.3};
    body_t on_planets[] = {fixed(ice, 2, (vec2_t){-2.1, 0}), fixed(ice, 1.5, (vec2_t){1.6, 0.2}),
                           disc(ice, 0.3, (vec2_t){-0.1, 2}, (vec2_t){0})};
    assert_lies_still(&downwards, on_planets, 3);

    body_t on_rocks[] = {fixed(stone, 5, (vec2_t){0}), disc(stone, 0.5, vec2_polar(M_PI / 2 + 0.095, 5.5), (vec2_t){0}),
                         disc(stone, 0.5, vec2_polar(M_PI / 2 - 0.095, 5.5), (vec2_t){0}),
                         disc(stone, 0.3, (vec2_t){0, 6.1}, (vec2_t){0})};
    assert_lies_still(&one_planet, on_rocks, 4);
}
END_TEST

START_TEST(no_shot_passes_through_a_body_however_fast)
{
    random_t random = {2};
    int missed = 0;
    for (int i = 0; i < 3000; i++) {
        vec2_t velocity = {SCALE_THROW_SPEED * (i % 2 ? 10 : 300), 0};
        vec2_t from = {-random_between(&random, 1, 5), random_between(&random, -0.099, 0.099)};
        body_t bodies[] = {disc(stone, 0.05, (vec2_t){0}, vec2_scale(velocity, i % 3 ? 0 : -1)),
                           disc(stone, 0.05, from, velocity)};
        bodies[0].mount = i % 3 == 1 ? MOUNT_FIXED : MOUNT_FREE;
        run(&empty, bodies, 2, 1);
        missed += bodies[1].velocity.x == velocity.x || body_gap(bodies, bodies + 1) < 0;
    }
    ck_assert_int_eq(missed, 0);
}
END_TEST

START_TEST(a_fast_blow_drives_no_resting_rock_into_its_planet)
{
    body_t bodies[] = {fixed(stone, 5, (vec2_t){0}), disc(stone, 0.1, (vec2_t){0, 5.1}, (vec2_t){0}),
                       disc(stone, 0.7, (vec2_t){0, 9}, (vec2_t){0, -10 * SCALE_THROW_SPEED})};
    for (int i = 0; i < 30; i++) {
        run(&one_planet, bodies, 3, 1);
        ck_assert_double_gt(fmin(body_gap(bodies, bodies + 1), body_gap(bodies + 1, bodies + 2)), -0.01);
        ck_assert_double_gt(bodies[2].at.y, bodies[1].at.y);
    }
}
END_TEST

START_TEST(ten_thousand_times_its_weight_does_not_bury_a_pebble)
{
    body_t bodies[] = {fixed(stone, 5, (vec2_t){0}), disc(stone, 0.05, (vec2_t){0, 5.05}, (vec2_t){0}),
                       disc(stone, 5, (vec2_t){0, 10.1}, (vec2_t){0})};
    for (int i = 0; i < 60; i++) {
        run(&one_planet, bodies, 3, 1);
        ck_assert_double_gt(vec2_length(bodies[1].at), 5);
    }
}
END_TEST

START_TEST(bodies_of_one_group_and_absent_ones_meet_nothing)
{
    body_t bodies[] = {disc(stone, 1, (vec2_t){0}, (vec2_t){9, 0}), disc(stone, 1, (vec2_t){3, 0}, (vec2_t){0}),
                       disc(stone, 1, (vec2_t){6, 0}, (vec2_t){-1, 0})};
    bodies[0].group = bodies[1].group = 1;
    bodies[2].absent = true;
    run(&empty, bodies, 3, 30);
    ck_assert_double_eq_tol(bodies[0].at.x, 9, 1e-9);
    ck_assert_double_eq(bodies[2].at.x, 6);
}
END_TEST

UNIT_TESTS(a_circular_orbit_has_keplers_period, circular_and_elliptic_orbits_keep_their_energy_for_a_hundred_turns,
           a_body_comes_back_just_below_escape_speed_and_leaves_just_above,
           a_bounce_reaches_the_square_of_the_elasticity, a_sliding_disc_comes_to_roll_at_two_thirds_of_its_speed,
           rolling_friction_stops_a_disc_after_the_distance_of_its_closed_form,
           static_friction_holds_on_a_slope_where_kinetic_friction_would_not, air_slows_a_body_exponentially,
           a_pile_up_keeps_momentum_and_loses_energy, a_rock_falls_bounces_rolls_and_stops,
           a_rock_on_two_supports_lies_still, no_shot_passes_through_a_body_however_fast,
           a_fast_blow_drives_no_resting_rock_into_its_planet, ten_thousand_times_its_weight_does_not_bury_a_pebble,
           bodies_of_one_group_and_absent_ones_meet_nothing)
