/* Who is in which of a fixed number of places: the cells of a grid, or the nodes of a network. The occupants of a place
 * form a linked list, so a move takes constant time however crowded the place is. */
#pragma once

#include <muster/random.h>
#include <muster/toolkit/space.h>

enum { OCCUPANCY_MAX_PLACES = 1 << 24, OCCUPANCY_LEVELS = 3 };

typedef struct {
    uint32_t count;
    uint32_t first; /* means nothing while the count is 0 */
} place_t;

typedef struct {
    size_t place_count, capacity, population;
    place_t *places;

    /* By occupant, with -1 for none. `known` is one more than the highest occupant so far. */
    int64_t *place_of, *next;
    int32_t *previous;
    size_t known, room;

    /* How many places are taken: in all, and in each run of 64, of 64 * 64 and of 64 * 64 * 64. The nth empty place is
     * found from these. A list of the empty places would have an order that had to be saved and hashed. */
    size_t taken;
    uint32_t *taken_in_run[OCCUPANCY_LEVELS];
} occupancy_t;

/* A capacity of 0 is no limit. */
void occupancy_init(occupancy_t *self, size_t place_count, size_t capacity);
void occupancy_release(occupancy_t *self);

/* Refuses an occupant whose number is beyond the limit of every space. */
bool occupant_check(size_t occupant, problem_t *problem);

/* -1 for none. */
static inline int64_t occupancy_place_of(const occupancy_t *self, size_t occupant)
{
    return occupant < self->known ? self->place_of[occupant] : -1;
}

/* Takes an occupant that has been checked. False, with nothing changed, if the place is full. */
bool occupancy_put(occupancy_t *self, size_t occupant, size_t place);
void occupancy_remove(occupancy_t *self, size_t occupant);

/* Appends the occupants of a place but `except` to a list that has room for them. */
void occupancy_append(const occupancy_t *self, size_t place, size_t except, occupants_t *list);

occupants_t occupancy_list(const occupancy_t *self, size_t place, arena_t *arena);
occupants_t occupancy_everyone(const occupancy_t *self, arena_t *arena);

/* -1 if no place is empty. */
int64_t occupancy_random_empty(const occupancy_t *self, random_t *random);

muster_saved_occupants_t occupancy_save(const occupancy_t *self);

/* `noun` is what an error calls a place. */
bool occupancy_load(occupancy_t *self, const muster_saved_occupants_t *saved, const char *noun, problem_t *problem);
