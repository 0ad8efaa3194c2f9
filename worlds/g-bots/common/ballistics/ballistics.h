/* Aiming and prediction in a gravity field, in three ways behind one interface. Every answer is a pure function of
 * the arguments. */
#pragma once

#include "common/gravity/flight.h"

/* No throw is planned to fly longer, and no prediction looks further ahead. */
#define BALLISTICS_HORIZON 4.0

typedef enum { BALLISTICS_STRAIGHT, BALLISTICS_SIMULATE, BALLISTICS_NEURAL } ballistics_method_t;

typedef struct {
    ballistics_method_t method;
    const gravity_t *field;
    const struct networks *networks; /* for BALLISTICS_NEURAL; see common/gravity/networks.h */
} ballistics_t;

/* A throw or a launch to be aimed. To travel, aim at where the bot would stand on the other planet. */
typedef struct {
    flight_t body;          /* the rock or the bot as it sets off; the throw adds to this velocity */
    double max_speed;       /* the most that the throw can add */
    flight_t target;        /* hit when the two circles touch */
    bool target_falls;      /* it is in free flight; otherwise it keeps its velocity */
    const planet_t *ground; /* if not NULL, the target moves as this planet does, and has its velocity */
} shot_request_t;

typedef struct {
    double angle, speed; /* of the velocity to add */
    double seconds;      /* until the hit */
} aim_t;

/* False when the method sees no way to hit. Fast throws are preferred. */
bool ballistics_aim(const ballistics_t *self, const shot_request_t *request, aim_t *aim);

/* Where a body in free flight will be after `seconds`. Nothing bounces: a body that meets a planet stays on
 * that spot of it. */
vec2_t ballistics_predict(const ballistics_t *self, const flight_t *body, double seconds);

/* The same for `count` moments: path[i] is the place after (i + 1) * interval seconds. */
void ballistics_path(const ballistics_t *self, const flight_t *body, double interval, size_t count, vec2_t *path);

/* Whether the field is of the kind that the networks are trained on. In any other, BALLISTICS_NEURAL simulates. */
bool ballistics_networks_cover(const ballistics_t *self);
