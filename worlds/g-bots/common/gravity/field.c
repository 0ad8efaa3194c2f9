#include "common/gravity/field.h"

#include <muster/maths.h>

vec2_t gravity_at(const gravity_t *self, vec2_t point)
{
    vec2_t pull = {0, 0};
    if (self->law != GRAVITY_INVERSE_SQUARE) {
        return self->law == GRAVITY_UNIFORM ? self->uniform : pull;
    }
    for (size_t i = 0; i < self->planet_count; i++) {
        const planet_t *planet = &self->planets[i];
        vec2_t towards = vec2_sub(planet->position, point);
        double distance = vec2_length(towards);
        if (distance < planet->radius) {
            distance = planet->radius;
        }
        pull = vec2_step(pull, towards, planet->mass / (distance * distance * distance));
    }
    return pull;
}

const planet_t *gravity_nearest_planet(const gravity_t *self, vec2_t point)
{
    const planet_t *nearest = NULL;
    double lowest = 0;
    for (size_t i = 0; i < self->planet_count; i++) {
        double altitude = planet_altitude(&self->planets[i], point);
        if (!nearest || altitude < lowest) {
            nearest = &self->planets[i];
            lowest = altitude;
        }
    }
    return nearest;
}

gravity_t gravity_after(const gravity_t *self, double seconds)
{
    gravity_t later = *self;
    for (size_t i = 0; self->moves && i < self->planet_count; i++) {
        later.planets[i] = planet_after(&self->planets[i], seconds);
    }
    return later;
}

vec2_t gravity_ground_velocity(const gravity_t *self, vec2_t point)
{
    return self->moves ? planet_velocity(gravity_nearest_planet(self, point)) : (vec2_t){0, 0};
}

planet_t planet_after(const planet_t *self, double seconds)
{
    planet_t later = *self;
    if (self->rate != 0) {
        vec2_t spoke = vec2_sub(self->position, self->hub), turn = vec2_polar(self->rate * seconds, 1);
        later.position = vec2_step(vec2_step(self->hub, spoke, turn.x), vec2_left(spoke), turn.y);
    }
    return later;
}

/* The way from one centre to the other is the sum of three lines, each of a fixed length. */
double planet_least_gap(const planet_t *a, const planet_t *b)
{
    vec2_t hub_a = a->rate == 0 ? a->position : a->hub, spoke_a = vec2_sub(a->position, hub_a);
    vec2_t hub_b = b->rate == 0 ? b->position : b->hub, spoke_b = vec2_sub(b->position, hub_b);
    bool in_step = a->rate == b->rate; /* then the spokes turn as one line */
    double hubs = vec2_distance(hub_a, hub_b);
    double first = in_step ? vec2_distance(spoke_a, spoke_b) : vec2_length(spoke_a);
    double second = in_step ? 0 : vec2_length(spoke_b);
    double longest = maths_max(hubs, maths_max(first, second));
    return maths_max(0, 2 * longest - hubs - first - second) - a->radius - b->radius;
}
