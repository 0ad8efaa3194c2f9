/* Fuzzy inference: the degree of membership of a number in a set, and defuzzification by a weighted mean. */
#pragma once

#include <muster/problem.h>
#include <muster/vec2.h>
#include <stddef.h>

/* Straight lines through points (value, degree). It stays level before the first point and after the last. */
typedef struct {
    const vec2_t *points;
    size_t count;
} membership_t;

/* It needs a point, values that rise, and degrees from 0 to 1. */
bool membership_check(membership_t self, problem_t *problem);

double membership_degree(membership_t self, double value);

/* The mean of the rules' outputs, each weighted by how strongly its rule fires. Start from zero. */
typedef struct {
    double sum, weight;
} weighted_mean_t;

static inline void weighted_mean_add(weighted_mean_t *self, double output, double strength)
{
    self->sum += output * strength;
    self->weight += strength;
}

/* 0 when no rule has fired. */
static inline double weighted_mean_result(weighted_mean_t self)
{
    return self.weight > 0 ? self.sum / self.weight : 0;
}
