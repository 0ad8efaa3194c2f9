#pragma once

#include <math.h>
#include <stdint.h>

/* The whole ticks nearest to a time, and at least one. Worlds and agents must agree on it. */
static inline int64_t ticks_nearest(double seconds, double tick_rate)
{
    return (int64_t)fmin(fmax(1, round(seconds * tick_rate)), 0x1p53);
}
