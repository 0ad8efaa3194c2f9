#pragma once

#include <math.h>

typedef struct {
    double x, y, z;
} vec3_t;

static inline double vec3_distance(vec3_t a, vec3_t b)
{
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z));
}

/* The point that lies `share` of the way from `a` to `b`. */
static inline vec3_t vec3_between(vec3_t a, vec3_t b, double share)
{
    return (vec3_t){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share, a.z + (b.z - a.z) * share};
}
