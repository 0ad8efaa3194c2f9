/* Ordinary least squares, by LAPACK's QR decomposition. */
#pragma once

#include <muster/arena.h>
#include <stdbool.h>

typedef struct {
    double *cells; /* a column at a time */
    size_t rows, columns;
} matrix_t;

/* A figure that the data cannot give is NaN. */
typedef struct {
    double *coefficients;
    double *standard_errors;
    double *fitted;
    size_t freedom; /* rows less columns */
    double sigma;   /* the residuals' standard deviation */
    double r2, r2_adjusted, r2_loo;
} regression_t;

/* The first column that is a linear combination of those before it, or `columns` if there is none. */
size_t regression_first_aliased(matrix_t terms);

/* The first column is all ones. False when a column is aliased. */
bool regression_fit(arena_t *arena, matrix_t terms, const double *observed, regression_t *out);

/* The chance of a coefficient so far from 0 if its term had no effect; NaN when the fit cannot tell. */
double regression_p_value(const regression_t *self, size_t term);
