/* Prints one hash of what the public mathematical functions give, also for arguments that no shipped world has. */
#include <inttypes.h>
#include <muster/agent.h>
#include <stdio.h>
#include <string.h>

static double draw(random_t *random)
{
    static const double edges[] = {0, -0.0, 1, -1, 2, 10, M_PI, 1e308, 5e-324, INFINITY, -INFINITY};
    double share = random_between(random, -1, 1);
    switch (random_below(random, 4)) {
    case 0:
        return edges[random_below(random, sizeof edges / sizeof *edges)];
    case 1:
        return ldexp(share, (int)random_below(random, 2048) - 1024);
    default:
        return ldexp(share, (int)random_below(random, 11));
    }
}

/* A NaN has no promised sign, and no message or state can hold one. */
static uint64_t absorb(uint64_t hash, double number)
{
    uint64_t bits = 1;
    if (!isnan(number)) {
        memcpy(&bits, &number, sizeof bits);
    }
    return random_bits(&(random_t){.key = hash ^ bits});
}

int main(void)
{
    double (*const unary[])(double) = {maths_sin,  maths_cos,  maths_tan,   maths_asin,  maths_acos, maths_atan,
                                       maths_sinh, maths_cosh, maths_tanh,  maths_exp,   maths_exp2, maths_expm1,
                                       maths_log,  maths_log2, maths_log10, maths_log1p, maths_cbrt};
    double (*const binary[])(double, double) = {maths_atan2, maths_pow, maths_hypot, maths_min, maths_max};
    random_t random = {0};
    uint64_t hash = 0;
    for (int sample = 0; sample < 50000; sample++) {
        double x = draw(&random), y = draw(&random);
        for (size_t i = 0; i < sizeof unary / sizeof *unary; i++) {
            hash = absorb(hash, unary[i](x));
        }
        for (size_t i = 0; i < sizeof binary / sizeof *binary; i++) {
            hash = absorb(hash, binary[i](x, y));
        }
        vec2_t point = vec2_polar(x, y);
        hash = absorb(absorb(hash, point.x), point.y);
        hash = absorb(hash, vec2_dot(point, (vec2_t){x, y})); /* which a compiler would like to fuse */
        hash = absorb(hash, random_normal(&random));
    }
    printf("%016" PRIx64 "\n", hash);
    return 0;
}
