/* Mathematical functions that give the same bits on every machine. Those of <math.h> with the same names do not: their
 * last bits depend on the processor, the compiler and the C library's version. These are within one unit in the last
 * place of the true value.
 *
 * What <math.h> defines exactly is safe, and is not repeated here: sqrt, fabs, floor, ceil, round, trunc, fmod,
 * remainder, copysign, frexp and ldexp. */
#pragma once

#include <math.h>

double maths_sin(double angle);
double maths_cos(double angle);
double maths_tan(double angle);

/* Both, for the time of one. */
void maths_sincos(double angle, double *sine, double *cosine);

double maths_asin(double x);
double maths_acos(double x);
double maths_atan(double x);
double maths_atan2(double y, double x);

/* These two overflow when |x| > 709. */
double maths_sinh(double x);
double maths_cosh(double x);

double maths_tanh(double x);
double maths_exp(double x);
double maths_exp2(double x);
double maths_expm1(double x);
double maths_log(double x);
double maths_log2(double x);
double maths_log10(double x);

/* Overflows when x > 1e307. */
double maths_log1p(double x);

double maths_pow(double base, double exponent);
double maths_cbrt(double x);
double maths_hypot(double x, double y);

/* As fmin and fmax, which may return either of 0 and -0. Of two equal numbers these return the first. */
static inline double maths_min(double a, double b)
{
    return b < a || isnan(a) ? b : a;
}

static inline double maths_max(double a, double b)
{
    return b > a || isnan(a) ? b : a;
}
