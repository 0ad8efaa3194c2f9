#include "common/gravity/flight.h"
#include "common/gravity/scale.h"
#include "support/unit.h"
#include "tests/standard_layout.h"

static void check_ranges(const gravity_t *layout)
{
    ck_assert(layout->planet_count >= SCALE_MIN_PLANETS && layout->planet_count <= SCALE_MAX_PLANETS);
    for (size_t i = 0; i < layout->planet_count; i++) {
        const planet_t *planet = &layout->planets[i];
        double surface_gravity = planet->mass / (planet->radius * planet->radius), gap = INFINITY;
        for (size_t j = 0; j < layout->planet_count; j++) {
            gap = j == i ? gap : fmin(gap, planet_altitude(&layout->planets[j], planet->position) - planet->radius);
        }
        ck_assert(planet->radius >= SCALE_MIN_PLANET_RADIUS && planet->radius <= SCALE_MAX_PLANET_RADIUS);
        ck_assert(surface_gravity >= SCALE_MIN_SURFACE_GRAVITY && surface_gravity <= SCALE_MAX_SURFACE_GRAVITY);
        ck_assert(gap >= SCALE_MIN_GAP && gap <= SCALE_MAX_GAP);
    }
}

START_TEST(every_layout_keeps_to_the_ranges)
{
    gravity_t layout = standard_layout();
    random_t random = {.key = 1};
    for (int i = 0; i < 200; i++, layout = scale_random_layout(&random)) {
        check_ranges(&layout);
    }
}

START_TEST(a_launch_reaches_a_neighbour_within_three_seconds)
{
    random_t random = {.key = 2};
    for (int i = 0; i < 200; i++) {
        gravity_t layout = scale_random_layout(&random);
        const planet_t *home = &layout.planets[0], *neighbour = &layout.planets[1];
        double up = vec2_angle(vec2_sub(neighbour->position, home->position));
        flight_t bot = {planet_point(home, up, SCALE_BOT_RADIUS), vec2_polar(up, SCALE_LAUNCH_SPEED), SCALE_BOT_RADIUS};
        ck_assert_ptr_eq(flight_advance(&bot, &layout, 3, 0.05), neighbour);
    }
}

UNIT_TESTS(every_layout_keeps_to_the_ranges, a_launch_reaches_a_neighbour_within_three_seconds)
