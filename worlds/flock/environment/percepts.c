#include "environment/flock.h"

/* The angle settles a tie, so that neither a name nor the plane does. */
static bool comes_before(flock_neighbour_t a, flock_neighbour_t b)
{
    return a.distance != b.distance ? a.distance < b.distance : a.angle < b.angle;
}

/* Keeps the list sorted, and drops its last when it is full. It has room for one more than `most`. */
static void notice(flock_outlook_t *outlook, flock_neighbour_t neighbour, size_t most)
{
    flock_neighbour_t *seen = outlook->neighbours.items;
    size_t place = outlook->neighbours.count;
    for (; place > 0 && comes_before(neighbour, seen[place - 1]); place--) {
        seen[place] = seen[place - 1];
    }
    seen[place] = neighbour;
    outlook->neighbours.count += outlook->neighbours.count < most;
}

flock_outlook_t *flock_sense(const flock_t *self, arena_t *scratch, size_t walker)
{
    const flock_state_t *state = &self->state;
    double sight = self->settings->sight;
    if (self->count > CACHED_WALKERS && walker + LOOK_AHEAD < self->count) {
        floor_prefetch(self, walker + LOOK_AHEAD, sight);
    }
    nearby_t near;
    floor_search(self, walker, sight, &near);
    size_t most = (size_t)self->settings->max_neighbours;
    size_t room = near.count <= most ? near.count : most + 1;
    flock_outlook_t *outlook = ARENA_NEW(scratch, flock_outlook_t, 1);
    *outlook = (flock_outlook_t){.turn = state->turns.items[walker],
                                 .pace = state->paces.items[walker],
                                 .speed = state->speeds.items[walker],
                                 .neighbours = {room > 0 ? ARENA_NEW(scratch, flock_neighbour_t, room) : NULL, 0}};
    vec2_t bearing = self->bearings[walker];
    for (size_t i = 0; i < near.count; i++) {
        plane_neighbour_t other = near.items[i];
        vec2_t seen = {vec2_dot(bearing, other.offset), vec2_cross(bearing, other.offset)};
        double apart = vec2_length(seen);
        if (seen.x >= self->edge_of_vision * apart && floor_is_within(self, walker, other, sight)) {
            double gap = apart - state->radii.items[walker] - state->radii.items[other.occupant];
            notice(outlook, (flock_neighbour_t){gap > 0 ? gap : 0, to_degrees(vec2_angle(seen))}, most);
        }
    }
    nearby_release(&near);
    return outlook;
}
