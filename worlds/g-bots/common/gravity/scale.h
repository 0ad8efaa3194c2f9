/* The scale of a G-Bots arena: the world's defaults, and the range that the networks are trained on. A bot can leave
 * the heaviest planet (its escape speed is 11.2 m/s), and crosses to a neighbour in one to three seconds. */
#pragma once

#include "common/gravity/field.h"

#include <muster/random.h>

enum { SCALE_MIN_PLANETS = 2, SCALE_MAX_PLANETS = 5 };

#define SCALE_MIN_PLANET_RADIUS 4.0
#define SCALE_MAX_PLANET_RADIUS 7.0
#define SCALE_MIN_SURFACE_GRAVITY 5.0
#define SCALE_MAX_SURFACE_GRAVITY 9.0

/* No two surfaces are nearer than the first, and every planet has a neighbour within the second. */
#define SCALE_MIN_GAP 8.0
#define SCALE_MAX_GAP 16.0

#define SCALE_MAX_DRAG 0.3

#define SCALE_BOT_RADIUS 0.7
#define SCALE_ROCK_RADIUS 0.3
#define SCALE_THROW_SPEED 16.0
#define SCALE_LAUNCH_SPEED 14.0

/* Any layout within these ranges, with no air. */
gravity_t scale_random_layout(random_t *random);
