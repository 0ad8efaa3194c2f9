/* Wall time, for deadlines and pacing. Nothing that changes a run may read it. */
#pragma once

#include <time.h>

/* Seconds since some moment in the past. */
static inline double clock_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
