/* Wall time, for deadlines and pacing. Nothing that changes a run may read it. */
#pragma once

#include <math.h>
#include <time.h>

/* Seconds since some moment in the past. */
static inline double clock_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* The same to within a few milliseconds, at a fraction of the cost. */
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
