/* Random throws, and their outcome, for training and evaluation. */
#pragma once

#include "common/ballistics/ballistics.h"

#include <muster/random.h>

/* Any layout that the networks cover. Half of them have air. */
gravity_t sample_layout(random_t *random);

/* Where a bot stands, anywhere on the planet. */
vec2_t sample_stand(const planet_t *planet, random_t *random);

/* A rock thrown from anywhere on one planet at a bot that stands anywhere on another, within reach or not. */
shot_request_t sample_throw(const gravity_t *field, random_t *random);

/* A body that sets off from near a planet, in any direction above its horizon. */
flight_t sample_takeoff(const gravity_t *field, double radius, double speed, random_t *random);

/* A rock's radius, or two times in five a bot's. */
double sample_radius(random_t *random);

/* A rock or a bot at some moment of its flight's first two seconds. */
flight_t sample_flight(const gravity_t *field, random_t *random);

/* Whether the throw touches the target within the horizon, before any planet. It is flown in steps of `step`. */
bool throw_hits(const gravity_t *field, const shot_request_t *request, const aim_t *aim, double step);
