/* Mathematical functions that give the same bits on every machine. Those of <math.h> with the same names do not: their
 * last bits depend on the processor, the compiler and the C library's version. These are within one unit in the last
 * place of the true value.
 *
 * What <math.h> defines exactly is safe, and is not repeated here: sqrt, fabs, floor, ceil, round, trunc, fmod,
 * remainder, copysign, frexp and ldexp. */
#pragma once

#include <math.h>
#include <muster/export.h>

double maths_sin(double x) MUSTER_PREFIXED(maths_sin);
double maths_cos(double x) MUSTER_PREFIXED(maths_cos);
double maths_tan(double x) MUSTER_PREFIXED(maths_tan);

/* Both, for the time of one. */
void maths_sincos(double angle, double *sine, double *cosine) MUSTER_PREFIXED(maths_sincos);

double maths_asin(double x) MUSTER_PREFIXED(maths_asin);
double maths_acos(double x) MUSTER_PREFIXED(maths_acos);
double maths_atan(double x) MUSTER_PREFIXED(maths_atan);
double maths_atan2(double y, double x) MUSTER_PREFIXED(maths_atan2);

/* These two overflow when |x| > 709. */
double maths_sinh(double x) MUSTER_PREFIXED(maths_sinh);
double maths_cosh(double x) MUSTER_PREFIXED(maths_cosh);

double maths_tanh(double x) MUSTER_PREFIXED(maths_tanh);
double maths_exp(double x) MUSTER_PREFIXED(maths_exp);
double maths_exp2(double x) MUSTER_PREFIXED(maths_exp2);
double maths_expm1(double x) MUSTER_PREFIXED(maths_expm1);
double maths_log(double x) MUSTER_PREFIXED(maths_log);
double maths_log2(double x) MUSTER_PREFIXED(maths_log2);
double maths_log10(double x) MUSTER_PREFIXED(maths_log10);

/* Overflows when x > 1e307. */
double maths_log1p(double x) MUSTER_PREFIXED(maths_log1p);

double maths_pow(double base, double exponent) MUSTER_PREFIXED(maths_pow);
double maths_cbrt(double x) MUSTER_PREFIXED(maths_cbrt);
double maths_hypot(double x, double y) MUSTER_PREFIXED(maths_hypot);

/* As fmin and fmax, which may return either of 0 and -0. Of two equal numbers these return the first. */
static inline double maths_min(double a, double b)
{
    return b < a || isnan(a) ? b : a;
}

static inline double maths_max(double a, double b)
{
    return b > a || isnan(a) ? b : a;
}
