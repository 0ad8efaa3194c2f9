/* Counter-based random numbers: draw n of a stream is a pure function of the stream's key and n (SplitMix64), so
 * nothing has to be saved between turns. */
#pragma once

#include <muster/export.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t key;
    uint64_t drawn;
} random_t;

/* The key of the stream that belongs to `owner` at one moment of a run. It fits an int64_t. */
uint64_t random_key(int64_t seed, const char *owner, int64_t tick, int64_t round) MUSTER_PREFIXED(random_key);

MUSTER_API uint64_t random_bits(random_t *self);

/* Uniform in [0, 1). */
MUSTER_API double random_unit(random_t *self);

/* Uniform in [low, high). */
MUSTER_API double random_between(random_t *self, double low, double high);

/* Normal, with mean 0 and variance 1. */
MUSTER_API double random_normal(random_t *self);

/* Uniform in [0, bound); 0 when `bound` is 0. */
MUSTER_API uint64_t random_below(random_t *self, uint64_t bound);

/* Fills `order` with 0 to count - 1, every arrangement being equally likely. */
MUSTER_API void random_order(random_t *self, size_t *order, size_t count);
