/* A rectangle on which occupants are points, with a search for those within a radius. space.h has the common rules. */
#pragma once

#include <muster/toolkit/space.h>

enum { PLANE_MAX_BUCKETS = 1 << 22 };
#define PLANE_MIN_SIDE 1e-9
#define PLANE_MAX_SIDE 1e15

typedef struct muster_plane plane_t;

typedef struct {
    double width, height; /* positions run from (0, 0) to these */
    bool is_torus;        /* joins the opposite edges, and measures every distance the shorter way round */

    /* A search looks in the square buckets that it touches, and is fastest if they are about as wide as its radius.
     * 0 gives 64 along the longer side. They are made larger if there would be too many. */
    double bucket_size;
} plane_options_t;

typedef struct {
    size_t occupant;
    vec2_t offset; /* from the centre of the search to it */
} plane_neighbour_t;

typedef struct {
    plane_neighbour_t *items;
    size_t count;
} plane_neighbours_t;

plane_t *plane_new(plane_options_t options, problem_t *problem) MUSTER_PREFIXED(plane_new);
void plane_destroy(plane_t **self) MUSTER_PREFIXED(plane_destroy);
plane_options_t plane_options(const plane_t *self) MUSTER_PREFIXED(plane_options);

/* Puts an occupant at a position, or moves it there, in constant time on average. A torus wraps the position to below
 * its width and height. Fails if the position is off the plane, or is not finite. */
bool plane_place(plane_t *self, size_t occupant, vec2_t position, problem_t *problem) MUSTER_PREFIXED(plane_place);

/* Does nothing if the occupant is not on the plane. */
void plane_remove(plane_t *self, size_t occupant) MUSTER_PREFIXED(plane_remove);

bool plane_has(const plane_t *self, size_t occupant) MUSTER_PREFIXED(plane_has);

/* (0, 0) if the occupant is not on the plane. */
vec2_t plane_position(const plane_t *self, size_t occupant) MUSTER_PREFIXED(plane_position);

size_t plane_population(const plane_t *self) MUSTER_PREFIXED(plane_population);

/* Every occupant, in rising order. */
occupants_t plane_everyone(const plane_t *self, arena_t *arena) MUSTER_PREFIXED(plane_everyone);

/* The shortest way from one position on the plane to another. */
vec2_t plane_offset(const plane_t *self, vec2_t from, vec2_t to) MUSTER_PREFIXED(plane_offset);

/* The other occupants that are no further than `radius` from an occupant, each once. They come bucket by bucket, and
 * within a bucket the latest to arrive comes first. */
plane_neighbours_t plane_neighbours(const plane_t *self, size_t occupant, double radius, arena_t *arena)
    MUSTER_PREFIXED(plane_neighbours);

/* The same around any position, and into the caller's array. It leaves out `except`, which may be SPACE_NOBODY.
 * Returns how many there are. If that is more than `room`, only the first `room` have been written. */
size_t plane_search(const plane_t *self, vec2_t centre, double radius, size_t except, plane_neighbour_t *found,
                    size_t room) MUSTER_PREFIXED(plane_search);

/* A hint that such a search will come soon. On a plane too large for the processor's cache, give it a few searches
 * ahead, so that the memory is read meanwhile. */
void plane_prefetch(const plane_t *self, vec2_t centre, double radius) MUSTER_PREFIXED(plane_prefetch);

/* Copies nothing: the result points into the plane, and is valid until a higher occupant than any before is placed. */
muster_saved_plane_t plane_save(const plane_t *self) MUSTER_PREFIXED(plane_save);

/* Replaces the occupants. The saved buckets take the place of the plane's own, whatever its `bucket_size`. */
bool plane_load(plane_t *self, const muster_saved_plane_t *saved, problem_t *problem) MUSTER_PREFIXED(plane_load);
