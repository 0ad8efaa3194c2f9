/* Student's t distribution, and the confidence interval of a mean. */
#pragma once

#include <stddef.h>

/* The chance that |T| is below |t|. `freedom` is at least 1. */
double student_within(double t, size_t freedom);

/* A mean and its 95% confidence interval. What too few values cannot give is NaN. */
typedef struct {
    size_t count;
    double mean, low, high;
} estimate_t;

/* Passes over NaN. */
estimate_t student_estimate(const double *values, size_t count);
