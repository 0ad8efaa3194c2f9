#include "common/ballistics/features.h"

#include "common/gravity/networks.h"
#include "common/gravity/scale.h"

#include <muster/alloc.h>
#include <muster/maths.h>
#include <string.h>

/* Typical sizes, which bring every input near 1. */
#define LENGTH 15.0
#define RADIUS 5.5
#define MASS 220.0
#define PULL 3.0

typedef struct {
    float *next;
    gravity_t field; /* in the line's axes */
    vec2_t end;      /* of the line */
} encoder_t;

static void add(encoder_t *self, double input)
{
    *self->next++ = (float)input;
}

static void add_vector(encoder_t *self, vec2_t vector, double unit)
{
    add(self, vector.x / unit);
    add(self, vector.y / unit);
}

/* The planet beneath one end of the line, in 11 inputs. */
static void add_ground(encoder_t *self, const planet_t *planet, vec2_t end, vec2_t other_end)
{
    vec2_t up = vec2_sub(end, planet->position), across = vec2_sub(other_end, planet->position);
    double near = maths_max(vec2_length(up), planet->radius), far = maths_max(vec2_length(across), planet->radius);
    add_vector(self, up, near / 1.5);
    add_vector(self, up, LENGTH / 2);
    add_vector(self, across, far / 1.5);
    add(self, 6 * (1 - planet->radius / near) - 1);
    add(self, 3 * planet->radius / far - 1);
    add(self, 5 * (planet->radius / RADIUS - 1));
    add(self, 2.5 * (planet->mass / MASS - 1));
    add(self, 3 * (planet->mass / near / (MASS / RADIUS) - 1));
}

static double distance_from_line(const encoder_t *self, const planet_t *planet)
{
    vec2_t nearest = {maths_min(maths_max(planet->position.x, 0), self->end.x), 0};
    return vec2_distance(planet->position, nearest);
}

/* Any other planet, in 7 inputs that fade with its distance, so that zeros stand for no planet. */
static void add_other_planet(encoder_t *self, const planet_t *planet)
{
    double nearness = 2 * planet->radius / maths_max(distance_from_line(self, planet), planet->radius);
    vec2_t from_end = vec2_sub(planet->position, self->end);
    add(self, nearness);
    add(self, nearness * 2 * (planet->mass / MASS - 1));
    add(self, nearness * planet->position.y / LENGTH * 2);
    add_vector(self, planet->position, maths_max(vec2_dot(planet->position, planet->position), 1) / planet->radius / 4);
    add_vector(self, from_end, maths_max(vec2_dot(from_end, from_end), 1) / planet->radius / 4);
}

/* Those nearest the line come first. The two ends may share their ground, and then a fourth other planet counts only
 * through its pull. */
static void add_other_planets(encoder_t *self, const planet_t *home, const planet_t *destination)
{
    double distances[SCALE_MAX_PLANETS];
    for (size_t i = 0; i < self->field.planet_count; i++) {
        const planet_t *planet = &self->field.planets[i];
        bool is_ground = planet == home || planet == destination;
        distances[i] = is_ground ? INFINITY : distance_from_line(self, planet) - planet->radius;
    }
    for (size_t slot = 0; slot < SCALE_MAX_PLANETS - 2; slot++) {
        size_t nearest = SCALE_MAX_PLANETS;
        double least = INFINITY;
        for (size_t i = 0; i < self->field.planet_count; i++) {
            if (distances[i] < least) {
                least = distances[i];
                nearest = i;
            }
        }
        if (nearest == SCALE_MAX_PLANETS) {
            return;
        }
        add_other_planet(self, &self->field.planets[nearest]);
        distances[nearest] = INFINITY;
    }
}

/* The pull at five points of the line and four beside it, in 18 inputs. A path's bend is nearly linear in them. */
static void add_pulls(encoder_t *self)
{
    static const vec2_t probes[] = {{0, 0},     {0.25, 0},  {0.5, 0},    {0.75, 0},  {1, 0},
                                    {0.3, 0.3}, {0.8, 0.3}, {0.3, -0.3}, {0.8, -0.3}};
    for (size_t i = 0; i < COUNT_OF(probes); i++) {
        add_vector(self, gravity_at(&self->field, vec2_scale(probes[i], self->end.x)), PULL);
    }
}

/* The shares of its speed that a body loses over a typical length and over the line, in the last 2 inputs. */
static void add_air(encoder_t *self, float *place, double speed)
{
    self->next = place;
    add(self, 6 * self->field.drag * LENGTH / speed);
    add(self, 4 * self->field.drag * self->end.x / speed);
}

axes_t features_encode(const gravity_t *field, const flight_t *body, vec2_t to, double speed, float *inputs)
{
    vec2_t from = body->position;
    size_t home = (size_t)(gravity_nearest_planet(field, from) - field->planets);
    size_t destination = (size_t)(gravity_nearest_planet(field, to) - field->planets);
    double length = vec2_distance(from, to), slowness = SCALE_THROW_SPEED / speed;
    axes_t axes = {.along = length > 0 ? vec2_unit(vec2_sub(to, from)) : (vec2_t){1, 0}};
    bool mirrored = vec2_cross(axes.along, vec2_sub(field->planets[home].position, from)) > 0;
    axes.aside = vec2_scale(vec2_left(axes.along), mirrored ? -1 : 1);

    encoder_t encoder = {inputs, *field, {length, 0}};
    planet_t *planets = encoder.field.planets;
    for (size_t i = 0; i < field->planet_count; i++) {
        planets[i].position = axes_from_world(&axes, vec2_sub(planets[i].position, from));
        planets[i].mass *= slowness * slowness;
        planets[i].radius += body->radius - SCALE_ROCK_RADIUS;
    }
    memset(inputs, 0, NETWORKS_INPUTS * sizeof *inputs);
    add(&encoder, 1.5 * (length / LENGTH - 1.5));
    add(&encoder, 6 * LENGTH / (LENGTH + length) - 2.5);
    add(&encoder, home == destination);
    add_ground(&encoder, &planets[home], (vec2_t){0, 0}, encoder.end);
    add_ground(&encoder, &planets[destination], encoder.end, (vec2_t){0, 0});
    add_pulls(&encoder);
    add_other_planets(&encoder, &planets[home], &planets[destination]);
    add_air(&encoder, inputs + NETWORKS_AIRLESS_INPUTS, speed);
    return axes;
}
