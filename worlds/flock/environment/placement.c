#include "environment/flock.h"

enum { MAX_TRIES = 16, MAX_PASSES = 2000 };

double placement_footprint(const flock_settings_t *settings)
{
    double low = settings->min_radius;
    double high = settings->max_radius;
    return M_PI * (low * low + low * high + high * high) / 3;
}

/* Radii are evenly spaced, not drawn, so every seed covers the same share of the floor. Rank 0 is the largest. */
static double radius_of_rank(const flock_t *self, size_t rank)
{
    const flock_settings_t *settings = self->settings;
    return settings->max_radius -
           (settings->max_radius - settings->min_radius) * ((double)rank + 0.5) / (double)self->count;
}

/* On a crowded floor its last try may leave it on top of others. */
static void place_at_random(flock_t *self, size_t walker, random_t *random)
{
    double side = plane_options(self->plane).width;
    for (int i = 0; i < MAX_TRIES; i++) {
        double x = random_between(random, 0, side);
        double y = random_between(random, 0, side);
        floor_put(self, walker, (vec2_t){x, y});
        if (floor_first_overlap(self, walker) == NOBODY) {
            return;
        }
    }
}

/* Whether it overlapped anybody. Each pair parts a little further than it must, or the overlaps would only shrink. */
static bool push_apart(flock_t *self, size_t walker)
{
    const vec2_t *places = self->state.places.items;
    const double *radii = self->state.radii.items;
    nearby_t near;
    floor_find_overlapping(self, walker, &near);
    for (size_t i = 0; i < near.count; i++) {
        plane_neighbour_t other = near.items[i];
        double depth = 1.02 * (radii[walker] + radii[other.occupant]) - vec2_length(other.offset);
        vec2_t push = vec2_scale(vec2_unit(other.offset), depth / 2);
        floor_put(self, other.occupant, vec2_add(places[other.occupant], push));
        floor_put(self, walker, vec2_sub(places[walker], push));
    }
    nearby_release(&near);
    return near.count > 0;
}

static bool separate_all(flock_t *self, const size_t *order)
{
    bool pushed = true;
    for (int pass = 0; pushed && pass < MAX_PASSES; pass++) {
        pushed = false;
        for (size_t i = 0; i < self->count; i++) {
            if (i + 2 * (size_t)LOOK_AHEAD < self->count) {
                __builtin_prefetch(&self->state.places.items[order[i + 2 * (size_t)LOOK_AHEAD]]);
                __builtin_prefetch(&self->state.radii.items[order[i + 2 * (size_t)LOOK_AHEAD]]);
                floor_prefetch(self, order[i + LOOK_AHEAD], 0);
            }
            pushed |= push_apart(self, order[i]);
        }
    }
    return !pushed;
}

bool placement_scatter(flock_t *self, random_t *random)
{
    size_t *order = self->order;
    random_order(random, order, self->count);
    for (size_t rank = 0; rank < self->count; rank++) {
        self->state.radii.items[order[rank]] = radius_of_rank(self, rank);
        place_at_random(self, order[rank], random);
    }
    return separate_all(self, order);
}
