#pragma once

#include <muster/maths.h>
#include <stdint.h>

/* The whole ticks nearest to a time, and at least one. Worlds and agents must agree on it. */
static inline int64_t ticks_nearest(double seconds, double tick_rate)
{
    return (int64_t)maths_min(maths_max(1, round(seconds * tick_rate)), 0x1p53);
}
