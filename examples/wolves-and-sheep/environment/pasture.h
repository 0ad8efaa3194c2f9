/* A grid of grass, with sheep that eat it and wolves that eat them. */
#pragma once

#include "concepts/pasture-state.h"

#define WORLD_SELF struct pasture
#define WORLD_STATE pasture_state_t

#include <muster/toolkit/grid.h>
#include <muster/world.h>

typedef struct pasture {
    const pasture_settings_t *settings;
    const cast_t *cast;
    grid_t *grid;     /* its occupants are the animals' indexes */
    double *regrowth; /* the grid's layer: ticks until the grass has grown */

    /* By index. Births make them longer. */
    double *energies;
    bool *has_moved;
    size_t count, capacity;

    int64_t births;
} pasture_t;

bool pasture_is_a(const pasture_t *self, size_t agent, const char *role);

/* Makes `energies` and `has_moved` at least so long. */
void pasture_extend(pasture_t *self, size_t count);

/* Grows the grass, and scatters the scenario's animals. */
bool pasture_populate(pasture_t *self, random_t *random, problem_t *problem);

content_t pasture_sense(const pasture_t *self, world_call_t *call, size_t agent, const type_t *topic);
bool pasture_handle(pasture_t *self, world_call_t *call, size_t sender, const message_t *message);
void pasture_step(pasture_t *self, world_call_t *call);
