/* A turn's random key travels in two parts, since some languages read every number as a double. */
#pragma once

#include <stdint.h>

enum { SEED_LOW_BITS = 53 };

static inline int64_t seed_low(uint64_t key)
{
    return (int64_t)(key & ((UINT64_C(1) << SEED_LOW_BITS) - 1));
}

static inline int64_t seed_high(uint64_t key)
{
    return (int64_t)(key >> SEED_LOW_BITS);
}

static inline uint64_t seed_join(int64_t low, int64_t high)
{
    return (uint64_t)high << SEED_LOW_BITS | (uint64_t)low;
}
