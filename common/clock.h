/* Wall time for event loops. */
#pragma once

#include <math.h>
#include <muster/clock.h>

/* clock_now() to within a few milliseconds, at a fraction of the cost. */
static inline double clock_roughly(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* The timeout that makes poll() return no earlier than `moment`, or after a minute. */
static inline int clock_ms_until(double moment)
{
    return (int)fmin(fmax(0, ceil((moment - clock_now()) * 1000)), 60000);
}
