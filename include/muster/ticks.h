#pragma once

#include <muster/maths.h>
#include <stdint.h>

/* Seconds as the nearest whole number of ticks, and at least one. A world and its agents must round alike. */
static inline int64_t ticks_nearest(double seconds, double tick_rate)
{
    return (int64_t)maths_min(maths_max(1, round(seconds * tick_rate)), 0x1p53);
}
