#include "toolkit/spaces/bucket.h"

#include <muster/alloc.h>
#include <stdlib.h>
#include <string.h>

static size_t count_holes(const uint32_t *occupants, size_t count)
{
    size_t holes = 0;
    for (size_t slot = 0; slot < count; slot++) {
        holes += occupants[slot] == BUCKET_HOLE;
    }
    return holes;
}

/* Moves the slots to a larger allocation. The caller must add one at once, since the count says where they are. */
static void grow(bucket_t *self)
{
    uint32_t count = self->slot_count;
    uint32_t room = count + (count + 1) / 2;
    vec2_t *positions = alloc_resize(NULL, room, sizeof(vec2_t) + sizeof(uint32_t));
    uint32_t *occupants = (uint32_t *)(positions + room);
    memcpy(positions, bucket_positions(self), count * sizeof *positions);
    memcpy(occupants, bucket_occupants(self), count * sizeof *occupants);
    bucket_release(self);
    self->outer.positions = positions;
    self->outer.occupants = occupants;
    self->outer.room = room;
    self->outer.holes = (uint32_t)count_holes(occupants, count);
}

uint32_t bucket_add(bucket_t *self, uint32_t occupant, vec2_t position)
{
    if (self->slot_count == (bucket_is_outer(self) ? self->outer.room : BUCKET_INNER_SLOTS)) {
        grow(self);
    }
    uint32_t slot = self->slot_count++;
    bucket_positions(self)[slot] = position;
    bucket_occupants(self)[slot] = occupant;
    return slot;
}

bool bucket_fill(bucket_t *self, uint32_t slot, uint32_t occupant, vec2_t position)
{
    while (self->slot_count <= slot) {
        bucket_add(self, BUCKET_HOLE, (vec2_t){NAN, NAN});
        if (bucket_is_outer(self)) {
            self->outer.holes++;
        }
    }
    if (bucket_occupants(self)[slot] != BUCKET_HOLE) {
        return false;
    }
    bucket_positions(self)[slot] = position;
    bucket_occupants(self)[slot] = occupant;
    if (bucket_is_outer(self)) {
        self->outer.holes--;
    }
    return true;
}

/* Returns how many slots are left. */
static uint32_t close_holes(vec2_t *positions, uint32_t *occupants, uint32_t count, int64_t *slot_of)
{
    uint32_t kept = 0;
    for (uint32_t slot = 0; slot < count; slot++) {
        if (occupants[slot] == BUCKET_HOLE) {
            continue;
        }
        if (kept != slot) {
            positions[kept] = positions[slot];
            occupants[kept] = occupants[slot];
            slot_of[occupants[kept]] = kept;
        }
        kept++;
    }
    return kept;
}

void bucket_remove(bucket_t *self, uint32_t slot, int64_t *slot_of)
{
    bool was_outer = bucket_is_outer(self);
    vec2_t *positions = bucket_positions(self);
    uint32_t *occupants = bucket_occupants(self);
    uint32_t count = self->slot_count;
    uint32_t holes = (was_outer ? self->outer.holes : 0) + 1;
    positions[slot] = (vec2_t){NAN, NAN};
    occupants[slot] = BUCKET_HOLE;
    for (; count > 0 && occupants[count - 1] == BUCKET_HOLE; count--) {
        holes--;
    }
    if (!bucket_tolerates(holes, count - holes)) {
        count = close_holes(positions, occupants, count, slot_of);
        holes = 0;
    }
    self->slot_count = count;
    if (bucket_is_outer(self)) {
        self->outer.holes = holes;
    } else if (was_outer) {
        memcpy(self->inner_positions, positions, count * sizeof *positions);
        memcpy(self->inner_occupants, occupants, count * sizeof *occupants);
        free(positions);
    }
}

void bucket_release(bucket_t *self)
{
    if (bucket_is_outer(self)) {
        free(self->outer.positions);
    }
}
