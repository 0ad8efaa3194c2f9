#include "experiments/tournament/rating.h"

#include <lapacke.h>
#include <math.h>
#include <muster/maths.h>

#define MEAN_RATING 1500
#define NORMAL_975 1.959963984540054

/* A strength is the logarithm of the odds against the imaginary opponent. */
typedef struct {
    const double *points;
    size_t count;
    double *strengths;
    double *slope;       /* of the log-likelihood */
    double *information; /* its curvature, negated */
} fit_t;

static double chance(double lead)
{
    return 1 / (1 + maths_exp(-lead));
}

static void differentiate(fit_t *self)
{
    size_t count = self->count;
    for (size_t i = 0; i < count; i++) {
        double *row = &self->information[i * count];
        double p = chance(self->strengths[i]);
        self->slope[i] = 0.5 - p;
        row[i] = p * (1 - p);
        for (size_t j = 0; j < count; j++) {
            if (j != i) {
                double games = self->points[i * count + j] + self->points[j * count + i];
                p = chance(self->strengths[i] - self->strengths[j]);
                self->slope[i] += self->points[i * count + j] - games * p;
                row[j] = -games * p * (1 - p);
                row[i] -= row[j];
            }
        }
    }
}

/* Newton's method. It moves no strength by more than 1/2 at a time, over which the curvature changes too little for a
 * step to overshoot. Returns the length of the full step, and leaves `information` as its Cholesky factor. */
static double improve(fit_t *self)
{
    lapack_int order = (lapack_int)self->count;
    differentiate(self);
    LAPACKE_dposv(LAPACK_COL_MAJOR, 'L', order, 1, self->information, order, self->slope, order);
    double longest = 0;
    for (size_t i = 0; i < self->count; i++) {
        longest = fmax(longest, fabs(self->slope[i]));
    }
    for (size_t i = 0; i < self->count; i++) {
        self->strengths[i] += self->slope[i] / fmax(1, 2 * longest);
    }
    return longest;
}

/* Of each strength less the mean of all. */
static double *standard_errors(arena_t *arena, const fit_t *self)
{
    size_t count = self->count;
    double *solved = arena_array(arena, count * count, sizeof(double));
    for (size_t i = 0; i < count * count; i++) {
        solved[i] = (i % count == i / count) - 1 / (double)count;
    }
    lapack_int order = (lapack_int)count;
    LAPACKE_dtrtrs(LAPACK_COL_MAJOR, 'L', 'N', 'N', order, order, self->information, order, solved, order);
    double *errors = ARENA_NEW(arena, double, count);
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < count; j++) {
            errors[i] += solved[i * count + j] * solved[i * count + j];
        }
        errors[i] = sqrt(errors[i]);
    }
    return errors;
}

rating_t *ratings_fit(arena_t *arena, const double *points, size_t count)
{
    enum { MAX_STEPS = 5000 };
    size_t cells = count * count;
    fit_t fit = {points, count, ARENA_NEW(arena, double, count), ARENA_NEW(arena, double, count),
                 ARENA_NEW(arena, double, cells)};
    for (int step = 0; step < MAX_STEPS && improve(&fit) > 1e-8; step++) {
    }
    double mean = 0;
    for (size_t i = 0; i < count; i++) {
        mean += fit.strengths[i] / (double)count;
    }
    const double *errors = standard_errors(arena, &fit);
    double scale = 400 / maths_log(10);
    rating_t *ratings = ARENA_NEW(arena, rating_t, count);
    for (size_t i = 0; i < count; i++) {
        double value = MEAN_RATING + scale * (fit.strengths[i] - mean);
        double margin = scale * NORMAL_975 * errors[i];
        ratings[i] = (rating_t){value, value - margin, value + margin};
    }
    return ratings;
}
