#include "environment/flock.h"

#include <muster/alloc.h>
#include <stdlib.h>

/* A sweep stops this far short of contact, which is far more than rounding can take away. */
static const double skin = 1e-6;

void floor_put(flock_t *self, size_t walker, vec2_t at)
{
    problem_t unused; /* a torus takes any finite position */
    plane_place(self->plane, walker, at, &unused);
}

static double search_radius(const flock_t *self, size_t walker, double reach)
{
    return self->state.radii.items[walker] + reach + self->settings->max_radius;
}

void floor_prefetch(const flock_t *self, size_t walker, double reach)
{
    plane_prefetch(self->plane, self->state.places.items[walker], search_radius(self, walker, reach));
}

void floor_search(const flock_t *self, size_t walker, double reach, nearby_t *near)
{
    vec2_t centre = self->state.places.items[walker];
    double radius = search_radius(self, walker, reach);
    near->items = near->usual;
    near->count = plane_search(self->plane, centre, radius, walker, near->usual, COUNT_OF(near->usual));
    if (near->count > COUNT_OF(near->usual)) {
        near->items = alloc_resize(NULL, near->count, sizeof *near->items);
        plane_search(self->plane, centre, radius, walker, near->items, near->count);
    }
    for (size_t i = 0; i < near->count; i++) {
        __builtin_prefetch(&self->state.radii.items[near->items[i].occupant]);
    }
}

void nearby_release(nearby_t *self)
{
    if (self->items != self->usual) {
        free(self->items);
    }
}

void floor_find_overlapping(const flock_t *self, size_t walker, nearby_t *near)
{
    floor_search(self, walker, 0, near);
    size_t kept = 0;
    for (size_t i = 0; i < near->count; i++) {
        if (floor_is_within(self, walker, near->items[i], 0)) {
            near->items[kept++] = near->items[i];
        }
    }
    near->count = kept;
}

size_t floor_first_overlap(const flock_t *self, size_t walker)
{
    nearby_t near;
    floor_find_overlapping(self, walker, &near);
    size_t first = near.count > 0 ? near.items[0].occupant : NOBODY;
    nearby_release(&near);
    return first;
}

size_t floor_count_overlaps(const flock_t *self)
{
    size_t count = 0;
    for (size_t walker = 0; walker < self->count; walker++) {
        nearby_t near;
        floor_find_overlapping(self, walker, &near);
        for (size_t i = 0; i < near.count; i++) {
            count += near.items[i].occupant > walker;
        }
        nearby_release(&near);
    }
    return count;
}

static double room_ahead(const flock_t *self, size_t walker, const nearby_t *near, vec2_t direction, double most)
{
    const double *radii = self->state.radii.items;
    double length = most;
    for (size_t i = 0; i < near->count; i++) {
        plane_neighbour_t other = near->items[i];
        double ahead = vec2_dot(direction, other.offset);
        if (ahead > 0 && floor_is_within(self, walker, other, most + skin)) {
            double contact = radii[walker] + radii[other.occupant] + skin;
            double aside = vec2_cross(direction, other.offset);
            if (fabs(aside) < contact) {
                length = maths_min(length, ahead - sqrt(contact * contact - aside * aside));
            }
        }
    }
    return length > 0 ? length : 0;
}

/* It errs towards yes, by more than rounding can. The first test spares most of the reads of another's radius. */
static bool may_overlap(const flock_t *self, size_t walker, const nearby_t *near, vec2_t move)
{
    double slack = skin / 1000;
    double furthest = search_radius(self, walker, slack);
    for (size_t i = 0; i < near->count; i++) {
        plane_neighbour_t other = {near->items[i].occupant, vec2_sub(near->items[i].offset, move)};
        if (vec2_dot(other.offset, other.offset) < furthest * furthest && floor_is_within(self, walker, other, slack)) {
            return true;
        }
    }
    return false;
}

sweep_t floor_sweep(const flock_t *self, size_t walker, vec2_t direction, double most)
{
    nearby_t near;
    floor_search(self, walker, most + skin, &near);
    double length = room_ahead(self, walker, &near, direction, most);
    sweep_t sweep = {length, may_overlap(self, walker, &near, vec2_scale(direction, length))};
    nearby_release(&near);
    return sweep;
}
