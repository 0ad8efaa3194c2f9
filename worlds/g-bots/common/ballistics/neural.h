/* What the networks' outputs mean, for those who use them and for the trainer. */
#pragma once

#include "common/ballistics/ballistics.h"
#include "common/ballistics/features.h"
#include "common/gravity/networks.h"

/* Many throws hit one target, and their average misses. So the aiming network makes several proposals, a few at each
 * of some fixed shares of a top speed, and the surest is taken. */
enum {
    NEURAL_SPEEDS = 7,
    NEURAL_PROPOSALS_PER_SPEED = 3,
    NEURAL_PROPOSALS = NEURAL_SPEEDS * NEURAL_PROPOSALS_PER_SPEED
};

/* The top speeds that are trained. Those of version 1 end sooner. */
#define NEURAL_MIN_TOP_SPEED 11.0
#define NEURAL_MAX_TOP_SPEED 20.0
#define NEURAL_FIRST_MAX_TOP_SPEED 16.0

/* Where each kind of output begins; all but the last have one output for each proposal. */
enum {
    NEURAL_ANGLE = 0,                       /* see neural_angle() */
    NEURAL_SPREAD = NEURAL_PROPOSALS,       /* the logarithm of the angle's likely error */
    NEURAL_WEIGHT = 2 * NEURAL_PROPOSALS,   /* the logarithm of its share among the throws that hit, plus a constant */
    NEURAL_DURATION = 3 * NEURAL_PROPOSALS, /* the logarithm of the flight's length over the straight line's */
    NEURAL_ODDS = 4 * NEURAL_PROPOSALS,     /* the logarithm of the odds that the surest proposal hits */
};

double neural_speed_share(size_t proposal);

/* In the axes of features_encode(). */
double neural_angle(const float *outputs, size_t proposal);

/* The surest proposal, as a velocity in the world. */
aim_t neural_choose(const float *outputs, const axes_t *axes, double distance, double top_speed);

/* The prediction network gives a vector for each of some evenly spaced moments up to the horizon: the acceleration to
 * add to the present one, so that constant acceleration leads to the right place. */
enum { NEURAL_MOMENTS = NETWORKS_PREDICTION_OUTPUTS / 2 };
#define NEURAL_MOMENT_INTERVAL (BALLISTICS_HORIZON / NEURAL_MOMENTS)

axes_t neural_look_ahead(const gravity_t *field, const flight_t *body, float *inputs);
