/* The occupants of one square of a plane, with their positions, in the order of their arrival. A bucket is one cache
 * line, and holds a few of them itself, so that a search of a thin crowd reads little memory.
 *
 * One that leaves a crowded bucket leaves a hole, since closing it would take longer the larger the crowd. The holes
 * are closed together once there are enough of them. The last slot is never a hole. */
#pragma once

#include <muster/vec2.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { BUCKET_INNER_SLOTS = 3, BUCKET_BYTES = 64 };

/* The occupant of a hole. Its position is NaN, so no search finds it. */
#define BUCKET_HOLE UINT32_MAX

/* A zeroed bucket is empty. */
typedef struct {
    uint32_t slot_count; /* with the holes; more than BUCKET_INNER_SLOTS means that `outer` has them all */
    uint32_t inner_occupants[BUCKET_INNER_SLOTS];
    union {
        vec2_t inner_positions[BUCKET_INNER_SLOTS];
        struct {
            vec2_t *positions; /* one allocation, with the occupants after the positions */
            uint32_t *occupants;
            uint32_t room, holes;
        } outer;
    };
} bucket_t;

_Static_assert(sizeof(bucket_t) == BUCKET_BYTES, "a bucket is one cache line");

static inline bool bucket_is_outer(const bucket_t *self)
{
    return self->slot_count > BUCKET_INNER_SLOTS;
}

static inline vec2_t *bucket_positions(bucket_t *self)
{
    return bucket_is_outer(self) ? self->outer.positions : self->inner_positions;
}

static inline uint32_t *bucket_occupants(bucket_t *self)
{
    return bucket_is_outer(self) ? self->outer.occupants : self->inner_occupants;
}

/* Whether a bucket may be left with so many holes. */
static inline bool bucket_tolerates(size_t holes, size_t occupants)
{
    return 4 * holes <= occupants;
}

/* Returns the new slot. */
uint32_t bucket_add(bucket_t *self, uint32_t occupant, vec2_t position);

/* Puts an occupant in the slot that it was saved in, after any holes that it needs. False if that slot is taken. */
bool bucket_fill(bucket_t *self, uint32_t slot, uint32_t occupant, vec2_t position);

/* Others may change their slots, which it notes in `slot_of`, by occupant. */
void bucket_remove(bucket_t *self, uint32_t slot, int64_t *slot_of);

void bucket_release(bucket_t *self);
