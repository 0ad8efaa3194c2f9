/* Wall time for event loops. */
#pragma once

#include <math.h>
#include <muster/clock.h>

static inline double clock_seconds_of(struct timespec moment)
{
    return (double)moment.tv_sec + (double)moment.tv_nsec * 1e-9;
}

/* Reads one of the system's clocks, such as CLOCK_PROCESS_CPUTIME_ID. */
static inline double clock_seconds(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return clock_seconds_of(now);
}

/* clock_now() to within a few milliseconds, at a fraction of the cost. */
static inline double clock_roughly(void)
{
    return clock_seconds(CLOCK_MONOTONIC_COARSE);
}

/* The timeout that makes poll() return no earlier than `moment`, or after a minute. */
static inline int clock_ms_until(double moment)
{
    return (int)fmin(fmax(0, ceil((moment - clock_now()) * 1000)), 60000);
}
