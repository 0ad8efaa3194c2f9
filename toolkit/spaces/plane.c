#include "toolkit/spaces/plane.h"

#include "toolkit/spaces/occupancy.h"

#include <inttypes.h>
#include <muster/alloc.h>
#include <stdlib.h>

enum { DEFAULT_BUCKETS_A_SIDE = 64 };

static axis_t make_axis(double length, int buckets, bool is_torus)
{
    return (axis_t){length, is_torus ? length / 2 : INFINITY, buckets / length, buckets};
}

static size_t bucket_count(const plane_t *self)
{
    return (size_t)self->x.buckets * (size_t)self->y.buckets;
}

static void make_buckets(plane_t *self, int columns, int rows)
{
    self->x = make_axis(self->options.width, columns, self->options.is_torus);
    self->y = make_axis(self->options.height, rows, self->options.is_torus);
    self->allocation = alloc_zeroed(bucket_count(self) + 1, BUCKET_BYTES);
    self->buckets = (bucket_t *)((char *)self->allocation + -(uintptr_t)self->allocation % BUCKET_BYTES);
}

static void release_buckets(plane_t *self)
{
    for (size_t i = 0; self->known > 0 && i < bucket_count(self); i++) {
        bucket_release(&self->buckets[i]);
    }
    free(self->allocation);
}

static bool is_side(double length)
{
    return length >= PLANE_MIN_SIDE && length <= PLANE_MAX_SIDE;
}

static double buckets_along(double length, double size)
{
    return maths_max(1, round(length / size));
}

plane_t *plane_new(plane_options_t options, problem_t *problem)
{
    if (!is_side(options.width) || !is_side(options.height)) {
        problem_write(problem, "the sides of a plane are from %g to %g, so it cannot be %g by %g", PLANE_MIN_SIDE,
                      PLANE_MAX_SIDE, options.width, options.height);
        return NULL;
    }
    if (!(options.bucket_size >= 0)) {
        problem_write(problem, "the size of a plane's buckets cannot be %g", options.bucket_size);
        return NULL;
    }
    double longer = maths_max(options.width, options.height);
    double size = options.bucket_size > 0 ? maths_max(options.bucket_size, longer / PLANE_MAX_BUCKETS)
                                          : longer / DEFAULT_BUCKETS_A_SIDE;
    while (buckets_along(options.width, size) * buckets_along(options.height, size) > PLANE_MAX_BUCKETS) {
        size *= 1.25;
    }
    plane_t *self = alloc_zeroed(1, sizeof *self);
    self->options = options;
    make_buckets(self, (int)buckets_along(options.width, size), (int)buckets_along(options.height, size));
    return self;
}

void plane_destroy(plane_t **self)
{
    if (*self) {
        release_buckets(*self);
        free((*self)->positions);
        free((*self)->slots);
        free(*self);
        *self = NULL;
    }
}

plane_options_t plane_options(const plane_t *self)
{
    return self->options;
}

static inline size_t bucket_index(const plane_t *self, vec2_t position)
{
    return (size_t)nearest_line(&self->y, position.y) * (size_t)self->x.buckets +
           (size_t)nearest_line(&self->x, position.x);
}

static bool is_on_plane(const plane_t *self, vec2_t position)
{
    return position.x >= 0 && position.x <= self->x.length && position.y >= 0 && position.y <= self->y.length;
}

static bool refuse_position(const plane_t *self, vec2_t position, problem_t *problem)
{
    return problem_set(problem, "(%.15g, %.15g) is off the plane, which is %.15g by %.15g", position.x, position.y,
                       self->x.length, self->y.length);
}

static void make_known(plane_t *self, size_t count)
{
    if (count > self->room) {
        self->positions = alloc_reserve(self->positions, &self->room, count, sizeof *self->positions);
        self->slots = alloc_resize(self->slots, self->room, sizeof *self->slots);
        alloc_prefer_huge_pages(self->positions, count * sizeof *self->positions);
        alloc_prefer_huge_pages(self->slots, count * sizeof *self->slots);
        if (count >= bucket_count(self)) {
            alloc_prefer_huge_pages(self->buckets, bucket_count(self) * BUCKET_BYTES);
        }
    }
    for (; self->known < count; self->known++) {
        self->positions[self->known] = (vec2_t){0, 0};
        self->slots[self->known] = -1;
    }
}

bool plane_has(const plane_t *self, size_t occupant)
{
    return occupant < self->known && self->slots[occupant] >= 0;
}

void plane_remove(plane_t *self, size_t occupant)
{
    if (plane_has(self, occupant)) {
        bucket_remove(&self->buckets[bucket_index(self, self->positions[occupant])], (uint32_t)self->slots[occupant],
                      self->slots);
        self->positions[occupant] = (vec2_t){0, 0};
        self->slots[occupant] = -1;
        self->population--;
    }
}

bool plane_place(plane_t *self, size_t occupant, vec2_t position, problem_t *problem)
{
    if (!is_on_plane(self, position) && !(self->options.is_torus && isfinite(position.x) && isfinite(position.y))) {
        return refuse_position(self, position, problem);
    }
    position = wrap_position(self, position);
    size_t index = bucket_index(self, position);
    if (plane_has(self, occupant) && bucket_index(self, self->positions[occupant]) == index) {
        bucket_positions(&self->buckets[index])[self->slots[occupant]] = self->positions[occupant] = position;
        return true;
    }
    if (!occupant_check(occupant, problem)) {
        return false;
    }
    make_known(self, occupant + 1);
    plane_remove(self, occupant);
    self->positions[occupant] = position;
    self->slots[occupant] = bucket_add(&self->buckets[index], (uint32_t)occupant, position);
    self->population++;
    return true;
}

vec2_t plane_position(const plane_t *self, size_t occupant)
{
    return occupant < self->known ? self->positions[occupant] : (vec2_t){0, 0};
}

size_t plane_population(const plane_t *self)
{
    return self->population;
}

occupants_t plane_everyone(const plane_t *self, arena_t *arena)
{
    occupants_t list = {ARENA_NEW(arena, size_t, self->population), 0};
    for (size_t occupant = 0; occupant < self->known; occupant++) {
        if (self->slots[occupant] >= 0) {
            list.items[list.count++] = occupant;
        }
    }
    return list;
}

muster_saved_plane_t plane_save(const plane_t *self)
{
    return (muster_saved_plane_t){.columns = self->x.buckets,
                                  .rows = self->y.buckets,
                                  .positions = {self->positions, self->known},
                                  .slots = {self->slots, self->known}};
}

/* How many occupants each bucket is to hold. */
static bool count_saved(const plane_t *self, const muster_saved_plane_t *saved, uint32_t *counts, problem_t *problem)
{
    for (size_t occupant = 0; occupant < saved->slots.count; occupant++) {
        vec2_t position = saved->positions.items[occupant];
        vec2_t wrapped = wrap_position(self, position);
        if (!is_on_plane(self, position) || wrapped.x != position.x || wrapped.y != position.y) {
            refuse_position(self, position, problem);
            return problem_prefix(problem, "occupant %zu: ", occupant);
        }
        counts[bucket_index(self, position)] += saved->slots.items[occupant] != -1;
    }
    return true;
}

static bool load_occupant(plane_t *self, size_t occupant, vec2_t position, int64_t slot, const uint32_t *counts)
{
    size_t index = bucket_index(self, position);
    bucket_t *bucket = &self->buckets[index];
    if (slot < 0 || (slot >= counts[index] &&
                     (slot > INT32_MAX || !bucket_tolerates((size_t)slot + 1 - counts[index], counts[index])))) {
        return false;
    }
    self->positions[occupant] = position;
    self->slots[occupant] = slot;
    self->population++;
    return bucket_fill(bucket, (uint32_t)slot, (uint32_t)occupant, position);
}

static bool check_saved_sizes(const muster_saved_plane_t *saved, problem_t *problem)
{
    size_t count = saved->positions.count;
    if (saved->columns < 1 || saved->rows < 1 || saved->columns > PLANE_MAX_BUCKETS / saved->rows) {
        return problem_set(problem, "a plane has from 1 to %d buckets, not %" PRId64 " by %" PRId64, PLANE_MAX_BUCKETS,
                           saved->columns, saved->rows);
    }
    if (saved->slots.count != count) {
        return problem_set(problem, "the saved plane has %zu positions, but %zu slots", count, saved->slots.count);
    }
    return count == 0 || occupant_check(count - 1, problem);
}

bool plane_load(plane_t *self, const muster_saved_plane_t *saved, problem_t *problem)
{
    if (!check_saved_sizes(saved, problem)) {
        return false;
    }
    release_buckets(self);
    make_buckets(self, (int)saved->columns, (int)saved->rows);
    self->known = self->population = 0;
    make_known(self, saved->slots.count);
    uint32_t *counts = alloc_zeroed(bucket_count(self), sizeof *counts);
    bool is_sound = count_saved(self, saved, counts, problem);
    for (size_t occupant = 0; is_sound && occupant < self->known; occupant++) {
        int64_t slot = saved->slots.items[occupant];
        is_sound = slot == -1 || load_occupant(self, occupant, saved->positions.items[occupant], slot, counts) ||
                   problem_set(problem, "occupant %zu cannot have slot %" PRId64 " of its bucket", occupant, slot);
    }
    free(counts);
    return is_sound;
}
