#include "experiments/study/student.h"

#include <math.h>

static const double confidence = 0.95;

/* For whole degrees of freedom this is a finite series in the angle whose tangent is t / sqrt(freedom). */
static double within_angle(double angle, size_t freedom)
{
    double cosine = cos(angle);
    double term = freedom % 2 ? cosine : 1;
    double sum = 0;
    for (size_t power = freedom % 2; power + 2 <= freedom; power += 2) {
        sum += term;
        term *= cosine * cosine * (double)(power + 1) / (double)(power + 2);
    }
    return freedom % 2 ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;
}

double student_within(double t, size_t freedom)
{
    return within_angle(atan(fabs(t) / sqrt((double)freedom)), freedom);
}

static double critical_t(size_t freedom)
{
    enum { HALVINGS = 52 };
    double angle = 0;
    for (int i = 1; i <= HALVINGS; i++) {
        double further = angle + ldexp(M_PI_2, -i);
        angle = within_angle(further, freedom) < confidence ? further : angle;
    }
    return tan(angle) * sqrt((double)freedom);
}

estimate_t student_estimate(const double *values, size_t count)
{
    size_t used = 0;
    double mean = 0;
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        if (!isnan(values[i])) {
            double step = values[i] - mean;
            mean += step / (double)++used;
            squares += step * (values[i] - mean);
        }
    }
    double margin = used > 1 ? critical_t(used - 1) * sqrt(squares / (double)(used - 1) / (double)used) : (double)NAN;
    return (estimate_t){used, used > 0 ? mean : (double)NAN, mean - margin, mean + margin};
}
