/* SLEEF's "cinz" functions use no fused multiply-add, and it promises the same bits from them on every platform. */
#include <muster/maths.h>

#include <sleef.h>

#define UNARY(name, sleef) \
    double name(double x) \
    { \
        return sleef(x); \
    }

UNARY(maths_sin, Sleef_cinz_sind1_u10purec)
UNARY(maths_cos, Sleef_cinz_cosd1_u10purec)
UNARY(maths_tan, Sleef_cinz_tand1_u10purec)
UNARY(maths_asin, Sleef_cinz_asind1_u10purec)
UNARY(maths_acos, Sleef_cinz_acosd1_u10purec)
UNARY(maths_atan, Sleef_cinz_atand1_u10purec)
UNARY(maths_sinh, Sleef_cinz_sinhd1_u10purec)
UNARY(maths_cosh, Sleef_cinz_coshd1_u10purec)
UNARY(maths_tanh, Sleef_cinz_tanhd1_u10purec)
UNARY(maths_exp, Sleef_cinz_expd1_u10purec)
UNARY(maths_exp2, Sleef_cinz_exp2d1_u10purec)
UNARY(maths_expm1, Sleef_cinz_expm1d1_u10purec)
UNARY(maths_log, Sleef_cinz_logd1_u10purec)
UNARY(maths_log2, Sleef_cinz_log2d1_u10purec)
UNARY(maths_log10, Sleef_cinz_log10d1_u10purec)
UNARY(maths_log1p, Sleef_cinz_log1pd1_u10purec)
UNARY(maths_cbrt, Sleef_cinz_cbrtd1_u10purec)

void maths_sincos(double angle, double *sine, double *cosine)
{
    Sleef_double_2 both = Sleef_cinz_sincosd1_u10purec(angle);
    *sine = both.x;
    *cosine = both.y;
}

double maths_atan2(double y, double x)
{
    return Sleef_cinz_atan2d1_u10purec(y, x);
}

double maths_pow(double base, double exponent)
{
    return Sleef_cinz_powd1_u10purec(base, exponent);
}

double maths_hypot(double x, double y)
{
    return Sleef_cinz_hypotd1_u05purec(x, y);
}
