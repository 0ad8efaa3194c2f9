#include "toolkit/spaces/plane.h"

#include <string.h>

enum { USUAL_NEIGHBOURS = 256 };

static inline double shorter_way(axis_t axis, double difference)
{
    if (__builtin_expect(fabs(difference) > axis.longest_offset, 0)) {
        return difference > 0 ? difference - axis.length : difference + axis.length;
    }
    return difference;
}

vec2_t plane_offset(const plane_t *self, vec2_t from, vec2_t to)
{
    vec2_t offset = vec2_sub(wrap_position(self, to), wrap_position(self, from));
    return (vec2_t){shorter_way(self->x, offset.x), shorter_way(self->y, offset.y)};
}

static inline int wrap_line(const axis_t *axis, int line)
{
    return line < 0 ? line + axis->buckets : line < axis->buckets ? line : line - axis->buckets;
}

#define INLINED __attribute__((always_inline)) static inline

typedef struct {
    int first, last;
    bool may_wrap; /* whether the search comes near the seam of a torus */
} span_t;

INLINED span_t lines_near_edge(const axis_t *axis, double coordinate, double distance)
{
    if (isinf(axis->longest_offset)) {
        return (span_t){nearest_line(axis, coordinate - distance), nearest_line(axis, coordinate + distance), false};
    }
    span_t all = {0, axis->buckets - 1, true};
    if (distance >= axis->longest_offset) {
        return all;
    }
    span_t span = {line_at(axis, coordinate - distance), line_at(axis, coordinate + distance), true};
    return span.last - span.first < axis->buckets ? span : all;
}

/* The columns or rows within a distance of a coordinate, each of them once. The distance is stretched a little, so
 * that rounding cannot hide an occupant that is exactly so far away. */
INLINED span_t lines_around(const axis_t *axis, double coordinate, double distance)
{
    distance += 0x1p-48 * (axis->length + distance);
    if (coordinate - distance > 0 && coordinate + distance < axis->length) {
        int last = line_at(axis, coordinate + distance);
        return (span_t){line_at(axis, coordinate - distance), last < axis->buckets ? last : axis->buckets - 1, false};
    }
    return lines_near_edge(axis, coordinate, distance);
}

static inline bucket_t *row_of_buckets(const plane_t *self, int row)
{
    return &self->buckets[(ptrdiff_t)row * self->x.buckets];
}

typedef struct {
    axis_t x, y;
    vec2_t centre;
    double squared_radius;
    uint32_t except;
    plane_neighbour_t *found;
    size_t count, room;
} search_t;

/* Branches that cannot be predicted would take most of a search's time. So the functions below write each occupant
 * down whether or not it is near, and keep it by counting it. They are compiled once for each value of their flags. */
INLINED void consider(search_t *search, vec2_t position, uint32_t occupant, bool is_there, bool may_wrap, bool has_room)
{
    vec2_t offset = vec2_sub(position, search->centre);
    if (may_wrap) {
        offset = (vec2_t){shorter_way(search->x, offset.x), shorter_way(search->y, offset.y)};
    }
    if (has_room || search->count < search->room) {
        search->found[search->count] = (plane_neighbour_t){occupant, offset};
    }
    search->count += (size_t)(vec2_dot(offset, offset) <= search->squared_radius) &
                     (size_t)(occupant != search->except) & (size_t)is_there;
}

INLINED void search_bucket(search_t *search, bucket_t *bucket, bool may_wrap)
{
    uint32_t count = bucket->slot_count;
    if (!may_wrap && !bucket_is_outer(bucket) && search->count + BUCKET_INNER_SLOTS <= search->room) {
        _Static_assert(BUCKET_INNER_SLOTS == 3, "each inner slot has a line here");
        consider(search, bucket->inner_positions[2], bucket->inner_occupants[2], count > 2, false, true);
        consider(search, bucket->inner_positions[1], bucket->inner_occupants[1], count > 1, false, true);
        consider(search, bucket->inner_positions[0], bucket->inner_occupants[0], count > 0, false, true);
        return;
    }
    const vec2_t *positions = bucket_positions(bucket);
    const uint32_t *occupants = bucket_occupants(bucket);
    for (size_t slot = count; slot-- > 0;) {
        consider(search, positions[slot], occupants[slot], true, may_wrap, false);
    }
}

INLINED void search_buckets(const plane_t *self, search_t *search, span_t rows, span_t columns, bool may_wrap)
{
    for (int row = rows.first; row <= rows.last; row++) {
        bucket_t *buckets = row_of_buckets(self, may_wrap ? wrap_line(&search->y, row) : row);
        for (int column = columns.first; column <= columns.last; column++) {
            search_bucket(search, &buckets[may_wrap ? wrap_line(&search->x, column) : column], may_wrap);
        }
    }
}

size_t plane_search(const plane_t *self, vec2_t centre, double radius, size_t except, plane_neighbour_t *found,
                    size_t room)
{
    if (!(radius >= 0) || !isfinite(centre.x) || !isfinite(centre.y)) {
        return 0;
    }
    search_t search = {.x = self->x,
                       .y = self->y,
                       .centre = wrap_position(self, centre),
                       .squared_radius = radius * radius,
                       .except = except < BUCKET_HOLE ? (uint32_t)except : BUCKET_HOLE,
                       .found = found,
                       .room = room};
    span_t rows = lines_around(&self->y, search.centre.y, radius);
    span_t columns = lines_around(&self->x, search.centre.x, radius);
    if (rows.may_wrap || columns.may_wrap) {
        search_buckets(self, &search, rows, columns, true);
    } else {
        search_buckets(self, &search, rows, columns, false);
    }
    return search.count;
}

plane_neighbours_t plane_neighbours(const plane_t *self, size_t occupant, double radius, arena_t *arena)
{
    if (!plane_has(self, occupant)) {
        return (plane_neighbours_t){0};
    }
    plane_neighbour_t usual[USUAL_NEIGHBOURS];
    size_t count = plane_search(self, self->positions[occupant], radius, occupant, usual, USUAL_NEIGHBOURS);
    plane_neighbour_t *found = ARENA_NEW(arena, plane_neighbour_t, count);
    if (count <= USUAL_NEIGHBOURS) {
        memcpy(found, usual, count * sizeof *found);
    } else {
        plane_search(self, self->positions[occupant], radius, occupant, found, count);
    }
    return (plane_neighbours_t){found, count};
}

/* It takes the corners of the search, and ignores the seam: a hint need not be complete. */
void plane_prefetch(const plane_t *self, vec2_t centre, double radius)
{
    int left = nearest_line(&self->x, centre.x - radius), right = nearest_line(&self->x, centre.x + radius);
    const bucket_t *low = row_of_buckets(self, nearest_line(&self->y, centre.y - radius));
    const bucket_t *high = row_of_buckets(self, nearest_line(&self->y, centre.y + radius));
    __builtin_prefetch(&low[left]);
    __builtin_prefetch(&low[right]);
    __builtin_prefetch(&high[left]);
    __builtin_prefetch(&high[right]);
}
