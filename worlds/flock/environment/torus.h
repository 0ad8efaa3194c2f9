/* Discs on a square floor whose opposite edges are joined. A grid makes a search cost the same on a floor of any size.
 * A distance is always measured the shorter way round, so nothing should reach further than half the side. */
#pragma once

#include <muster/vec2.h>
#include <stddef.h>

typedef struct torus torus_t;

typedef struct {
    size_t disc;
    vec2_t offset; /* from centre to centre */
} nearby_t;

/* In no order that a result may depend on. It lasts until the next search. */
typedef struct {
    const nearby_t *items;
    size_t count;
} nearby_list_t;

/* The floor starts empty. It borrows both arrays, and only torus_put() may change the place of a disc that is on it. */
torus_t *torus_new(double side, vec2_t *places, const double *radii, size_t count, double max_radius);
void torus_destroy(torus_t **self);

double torus_side(const torus_t *self);

/* Puts a disc on the floor, or moves it. Its coordinates are wrapped to run from 0 up to the side. */
void torus_put(torus_t *self, size_t disc, vec2_t at);

/* The other discs whose rims are less than `reach` from this one's. */
nearby_list_t torus_near(torus_t *self, size_t disc, double reach);

/* How far a disc can go in a direction of length 1 before it meets another, up to `most`. */
double torus_sweep(torus_t *self, size_t disc, vec2_t direction, double most);

/* The pairs that overlap. Every disc must be on the floor. */
size_t torus_overlaps(torus_t *self);
