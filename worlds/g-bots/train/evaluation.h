/* Compares the ways to aim and to predict, on the same throws and flights. */
#pragma once

#include "common/ballistics/ballistics.h"
#include "common/gravity/networks.h"

enum { EVALUATION_LAYOUTS = 20, EVALUATION_METHODS = BALLISTICS_NEURAL + 1 };

/* Times are of the processor. */
typedef struct {
    double throw_rate, hit_rate; /* both are shares of all the targets */
    double decision_us;
    double error, prediction_us; /* the median, in metres, one second ahead */
} scores_t;

typedef struct {
    size_t cases; /* this many targets, and as many flights */
    scores_t methods[EVALUATION_METHODS];
    double constant_acceleration_error;
} evaluation_t;

/* On EVALUATION_LAYOUTS layouts that are always the same, and come from a random stream that no training draws on. */
evaluation_t evaluate_networks(const networks_t *networks, size_t cases_per_layout);
