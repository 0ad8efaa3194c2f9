#include "environment/gbots.h"

#include <muster/maths.h>

enum { TRIES_ON_A_PLANET = 32, TRIES = 1024 };

/* Bodies that are meant to touch may overlap by this much. In m. */
static const double tolerance = 1e-6;

const body_t *gbots_obstacle(const gbots_t *self, const body_t *body)
{
    for (const body_t *other = self->space.bodies; other < self->space.bodies + self->space.count; other++) {
        if (other != body && !other->absent && body_gap(body, other) < -tolerance) {
            return other;
        }
    }
    return NULL;
}

bool gbots_is_out_of_bounds(const gbots_t *self, const body_t *body)
{
    return vec2_length(body->at) > self->settings->recovery_radius;
}

/* Under uniform gravity a body stays only near the top of a planet. */
static double draw_bearing(const gbots_t *self, const planet_t *planet, random_t *random)
{
    if (self->field.law == GRAVITY_INVERSE_SQUARE) {
        return random_between(random, -M_PI, M_PI);
    }
    double spread = maths_min(0.15, self->settings->recovery_radius / 2 / planet->radius);
    return vec2_angle(vec2_scale(self->field.uniform, -1)) + random_between(random, -spread, spread);
}

bool gbots_scatters_on_planets(const gbots_t *self)
{
    return self->field.law != GRAVITY_NONE && self->field.planet_count > 0;
}

static vec2_t draw_place(const gbots_t *self, double radius, size_t turn, random_t *random)
{
    if (!gbots_scatters_on_planets(self)) {
        double distance = sqrt(random_unit(random)) * self->settings->recovery_radius / 2;
        return vec2_polar(random_between(random, -M_PI, M_PI), distance);
    }
    const planet_t *planet = &self->field.planets[turn % self->field.planet_count];
    return planet_point(planet, draw_bearing(self, planet, random), radius);
}

bool gbots_scatter(const gbots_t *self, body_t *body, size_t turn, random_t *random)
{
    vec2_t was_at = body->at;
    for (size_t i = 0; i < TRIES; i++) {
        body->at = draw_place(self, body->radius, turn + i / TRIES_ON_A_PLANET, random);
        if (!gbots_is_out_of_bounds(self, body) && !gbots_obstacle(self, body)) {
            body->velocity =
                gbots_scatters_on_planets(self) ? gravity_ground_velocity(&self->field, body->at) : (vec2_t){0};
            body->spin = 0;
            return true;
        }
    }
    body->at = was_at;
    return false;
}
