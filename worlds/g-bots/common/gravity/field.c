#include "common/gravity/field.h"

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
