/* Compares the ways to aim and to predict, on the same throws and flights. */
#pragma once

#include "common/ballistics/ballistics.h"
#include "common/gravity/networks.h"

enum { JUDGE_LAYOUTS = 20, JUDGE_METHODS = BALLISTICS_NEURAL + 1 };

/* Times are of the processor. */
typedef struct {
    double throw_rate, hit_rate; /* both are shares of all the targets */
    double decision_us;
    double error, prediction_us; /* the median, in metres, one second ahead */
} marks_t;

typedef struct {
    size_t cases; /* this many targets, and as many flights */
    marks_t methods[JUDGE_METHODS];
    double constant_acceleration_error;
} verdict_t;

/* On JUDGE_LAYOUTS layouts that are always the same, and come from a random stream that no training draws on. */
verdict_t judge_networks(const networks_t *networks, size_t cases_per_layout);
