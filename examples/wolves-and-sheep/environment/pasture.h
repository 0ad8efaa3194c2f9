/* A grid of grass, with sheep that eat it and wolves that eat them. */
#pragma once

#include "concepts/pasture-state.h"

#define WORLD_SELF struct pasture
#define WORLD_STATE pasture_state_t

#include <muster/learning.h>
#include <muster/toolkit/grid.h>
#include <muster/world.h>

enum { PASTURE_WAYS = 8, PASTURE_SIGHT = 2, PASTURE_PATCHES = (2 * PASTURE_SIGHT + 1) * (2 * PASTURE_SIGHT + 1) };

typedef struct pasture {
    const pasture_settings_t *settings;
    const cast_t *cast;
    grid_t *grid;     /* its occupants are the animals' indexes */
    double *regrowth; /* the grid's layer: ticks until the grass has grown */

    /* By index. Births make them longer. */
    double *energies;
    bool *has_moved;
    int64_t *young; /* for a learner's reward. No rule reads it, so it is not saved. */
    size_t count, capacity;

    int64_t births;
} pasture_t;

bool pasture_is_a(const pasture_t *self, size_t agent, const char *role);

/* Makes the lists by index at least so long. */
void pasture_extend(pasture_t *self, size_t count);

/* Grows the grass, and scatters the scenario's animals. */
bool pasture_populate(pasture_t *self, random_t *random, problem_t *problem);

/* Why the animal cannot move that way now; or NULL, once it has moved and all has followed from that. */
const char *pasture_move(pasture_t *self, world_call_t *call, size_t animal, pasture_way_t way);

/* The animal stays where it is. That costs as much as a move, and it neither eats nor breeds. */
void pasture_rest(pasture_t *self, world_call_t *call, size_t animal);

pasture_patch_t pasture_see_patch(const pasture_t *self, cell_t cell, arena_t *arena);

content_t pasture_sense(const pasture_t *self, world_call_t *call, size_t agent, const type_t *topic);
bool pasture_handle(pasture_t *self, world_call_t *call, size_t sender, const message_t *message);
void pasture_step(pasture_t *self, world_call_t *call);

extern const world_learning_t pasture_learning;
