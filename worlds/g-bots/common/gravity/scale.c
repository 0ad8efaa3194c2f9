#include "common/gravity/scale.h"

#include <stdbool.h>

static bool has_room(const gravity_t *layout, const planet_t *planet)
{
    const planet_t *nearest = gravity_nearest_planet(layout, planet->position);
    return planet_altitude(nearest, planet->position) - planet->radius >= SCALE_MIN_GAP;
}

static void add_planet(gravity_t *layout, random_t *random)
{
    planet_t planet = {.radius = random_between(random, SCALE_MIN_PLANET_RADIUS, SCALE_MAX_PLANET_RADIUS)};
    double surface_gravity = random_between(random, SCALE_MIN_SURFACE_GRAVITY, SCALE_MAX_SURFACE_GRAVITY);
    planet.mass = surface_gravity * planet.radius * planet.radius;
    while (layout->planet_count > 0) {
        const planet_t *neighbour = &layout->planets[random_below(random, layout->planet_count)];
        double gap = random_between(random, SCALE_MIN_GAP, SCALE_MAX_GAP);
        planet.position = planet_point(neighbour, random_between(random, -M_PI, M_PI), gap + planet.radius);
        if (has_room(layout, &planet)) {
            break;
        }
    }
    layout->planets[layout->planet_count++] = planet;
}

gravity_t scale_random_layout(random_t *random)
{
    gravity_t layout = {.law = GRAVITY_INVERSE_SQUARE};
    size_t count = SCALE_MIN_PLANETS + random_below(random, SCALE_MAX_PLANETS - SCALE_MIN_PLANETS + 1);
    while (layout.planet_count < count) {
        add_planet(&layout, random);
    }
    return layout;
}
