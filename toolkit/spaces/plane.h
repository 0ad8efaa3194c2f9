/* How a plane is divided into buckets. plane.c fills them, and plane_search.c reads them. */
#pragma once

#include "toolkit/spaces/bucket.h"

#include <muster/toolkit/plane.h>

typedef struct {
    double length;
    double longest_offset; /* half the length on a torus, and otherwise infinite */
    double buckets_per_unit;
    int buckets;
} axis_t;

struct muster_plane {
    plane_options_t options;
    axis_t x, y;
    bucket_t *buckets; /* row after row, from the first cache line in `allocation` */
    void *allocation;

    /* By occupant. `known` is one more than the highest occupant so far. */
    vec2_t *positions;
    int64_t *slots;
    size_t known, room, population;
};

static inline double wrap(const axis_t *axis, double coordinate)
{
    if (coordinate >= 0 && coordinate < axis->length) {
        return coordinate;
    }
    double wrapped = coordinate - axis->length * floor(coordinate / axis->length);
    return wrapped >= 0 && wrapped < axis->length ? wrapped : 0;
}

static inline vec2_t wrap_position(const plane_t *self, vec2_t position)
{
    return self->options.is_torus ? (vec2_t){wrap(&self->x, position.x), wrap(&self->y, position.y)} : position;
}

/* The number of a column or a row. The numbers go on beyond both edges, for as far as the plane is long. */
static inline int line_at(const axis_t *axis, double coordinate)
{
    return (int)(coordinate * axis->buckets_per_unit + axis->buckets) - axis->buckets;
}

/* The nearest column or row that exists, for any coordinate. */
static inline int nearest_line(const axis_t *axis, double coordinate)
{
    int line = line_at(axis, coordinate > 0 ? (coordinate < axis->length ? coordinate : axis->length) : 0);
    return line < axis->buckets ? line : axis->buckets - 1;
}
