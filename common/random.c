#include <muster/random.h>

#include "common/random_stem.h"

#include <math.h>

static const uint64_t GOLDEN_GAMMA = 0x9E3779B97F4A7C15U;

static uint64_t mix(uint64_t bits)
{
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
}

static uint64_t absorb(uint64_t key, uint64_t part)
{
    return mix((key ^ part) + GOLDEN_GAMMA);
}

uint64_t random_stem(int64_t seed, const char *owner)
{
    uint64_t key = absorb(0, (uint64_t)seed);
    for (const char *letter = owner; *letter; letter++) {
        key = absorb(key, (unsigned char)*letter);
    }
    return absorb(key, 0);
}

uint64_t random_key_from(uint64_t stem, int64_t tick, int64_t round)
{
    return absorb(absorb(stem, (uint64_t)tick), (uint64_t)round) >> 1;
}

uint64_t random_key(int64_t seed, const char *owner, int64_t tick, int64_t round)
{
    return random_key_from(random_stem(seed, owner), tick, round);
}

uint64_t random_bits(random_t *self)
{
    self->drawn++;
    return mix(self->key + self->drawn * GOLDEN_GAMMA);
}

double random_unit(random_t *self)
{
    return (double)(random_bits(self) >> 11) * 0x1p-53;
}

double random_between(random_t *self, double low, double high)
{
    return low + (high - low) * random_unit(self);
}

/* Python's agents must draw the same bits, and have no include/muster/maths.h. So these two series use arithmetic
 * alone, and chance.py repeats them step for step. */
static double logarithm(double x)
{
    int exponent = 0;
    double mantissa = frexp(x, &exponent);
    if (mantissa < 0.75) {
        mantissa *= 2;
        exponent--;
    }
    double ratio = (mantissa - 1) / (mantissa + 1), sum = 0;
    for (int power = 23; power > 0; power -= 2) {
        sum = sum * (ratio * ratio) + 1.0 / power;
    }
    return exponent * M_LN2 + 2 * ratio * sum;
}

/* The cosine of `share` of a whole turn, from 0 to 1, as the sine of an angle within a quarter turn of 0. */
static double cosine(double share)
{
    double angle = 2 * M_PI * (fabs(share - 0.5) - 0.25), sum = 1;
    for (int power = 21; power > 1; power -= 2) {
        sum = 1 - sum * (angle * angle) / (power * (power - 1));
    }
    return angle * sum;
}

/* The Box-Muller transform. */
double random_normal(random_t *self)
{
    double radius = sqrt(-2 * logarithm(1 - random_unit(self)));
    return radius * cosine(random_unit(self));
}

uint64_t random_below(random_t *self, uint64_t bound)
{
    if (bound == 0) {
        return 0;
    }
    uint64_t biased_below = -bound % bound;
    uint64_t bits = random_bits(self);
    while (bits < biased_below) {
        bits = random_bits(self);
    }
    return bits % bound;
}

void random_order(random_t *self, size_t *order, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        size_t place = random_below(self, i + 1);
        order[i] = place == i ? i : order[place];
        order[place] = i;
    }
}
