/* The rules. All sheep act, one at a time, then all wolves, and then the grass. */
#include "environment/pasture.h"

#include <muster/alloc.h>
#include <string.h>

/* In the order of the enum `way`. */
static const cell_t strides[PASTURE_WAYS] = {{0, 1}, {1, 1}, {1, 0}, {1, -1}, {0, -1}, {-1, -1}, {-1, 0}, {-1, 1}};

static cell_t next_cell(cell_t cell, pasture_way_t way)
{
    return (cell_t){cell.x + strides[way].x, cell.y + strides[way].y};
}

bool pasture_is_a(const pasture_t *self, size_t agent, const char *role)
{
    const actor_t *actor = &self->cast->actors[agent];
    return !actor->is_removed && strcmp(actor->entry->role, role) == 0;
}

void pasture_extend(pasture_t *self, size_t count)
{
    if (count > self->capacity) {
        self->energies = alloc_reserve(self->energies, &self->capacity, count, sizeof(double));
        self->has_moved = alloc_resize(self->has_moved, self->capacity, sizeof(bool));
        self->young = alloc_resize(self->young, self->capacity, sizeof(int64_t));
    }
    for (; self->count < count; self->count++) {
        self->energies[self->count] = 0;
        self->has_moved[self->count] = false;
        self->young[self->count] = 0;
    }
}

static bool add_animal(pasture_t *self, size_t agent, cell_t cell, double energy, problem_t *problem)
{
    pasture_extend(self, agent + 1);
    self->energies[agent] = energy;
    self->young[agent] = 0;
    return grid_place(self->grid, agent, cell, problem);
}

/* From 1 to `most`. */
static double roll(random_t *random, int64_t most)
{
    return (double)(1 + random_below(random, (uint64_t)most));
}

bool pasture_populate(pasture_t *self, random_t *random, problem_t *problem)
{
    const pasture_settings_t *settings = self->settings;
    for (int64_t i = 0; i < settings->side * settings->side; i++) {
        self->regrowth[i] = random_unit(random) < 0.5 ? 0 : roll(random, settings->regrowth);
    }
    for (size_t agent = 0; agent < self->cast->count; agent++) {
        bool is_wolf = pasture_is_a(self, agent, "wolf");
        if (is_wolf || pasture_is_a(self, agent, "sheep")) {
            double energy = roll(random, 2 * (is_wolf ? settings->wolf_gain : settings->sheep_gain));
            if (!add_animal(self, agent, grid_random_cell(self->grid, random), energy, problem)) {
                return false;
            }
        }
    }
    return true;
}

pasture_patch_t pasture_see_patch(const pasture_t *self, cell_t cell, arena_t *arena)
{
    if (!grid_contains(self->grid, cell)) {
        return (pasture_patch_t){0};
    }
    pasture_patch_t patch = {.on_grid = true, .grass = self->regrowth[grid_index(self->grid, cell)] <= 0};
    occupants_t here = grid_occupants(self->grid, cell, arena);
    for (size_t i = 0; i < here.count; i++) {
        ++*(pasture_is_a(self, here.items[i], "wolf") ? &patch.wolves : &patch.sheep);
    }
    return patch;
}

static const pasture_view_t *see_view(const pasture_t *self, cell_t centre, arena_t *arena)
{
    pasture_view_t *view = ARENA_NEW(arena, pasture_view_t, 1);
    view->patches.items = ARENA_NEW(arena, pasture_patch_t, PASTURE_PATCHES);
    for (int64_t y = centre.y - PASTURE_SIGHT; y <= centre.y + PASTURE_SIGHT; y++) {
        for (int64_t x = centre.x - PASTURE_SIGHT; x <= centre.x + PASTURE_SIGHT; x++) {
            view->patches.items[view->patches.count++] = pasture_see_patch(self, (cell_t){x, y}, arena);
        }
    }
    return view;
}

content_t pasture_sense(const pasture_t *self, world_call_t *call, size_t agent, const type_t *topic)
{
    if (!grid_has(self->grid, agent)) {
        return (content_t){0};
    }
    cell_t cell = grid_cell_of(self->grid, agent);
    if (topic == PASTURE_VIEW_TYPE) {
        return (content_t){topic, see_view(self, cell, call->scratch)};
    }
    pasture_surroundings_t *around = ARENA_NEW(call->scratch, pasture_surroundings_t, 1);
    around->energy = self->energies[agent];
    around->ways.items = ARENA_NEW(call->scratch, pasture_way_t, COUNT_OF(strides));
    for (pasture_way_t way = 0; way < COUNT_OF(strides); way++) {
        if (grid_contains(self->grid, next_cell(cell, way))) {
            around->ways.items[around->ways.count++] = way;
        }
    }
    return (content_t){topic, around};
}

static void die(pasture_t *self, world_call_t *call, size_t animal)
{
    grid_remove(self->grid, animal);
    world_remove(call, animal);
}

/* These two return the energy that the meal gives. */
static int64_t graze(pasture_t *self, cell_t cell)
{
    double *regrowth = &self->regrowth[grid_index(self->grid, cell)];
    if (*regrowth > 0) {
        return 0;
    }
    *regrowth = (double)self->settings->regrowth;
    return self->settings->sheep_gain;
}

static int64_t hunt(pasture_t *self, world_call_t *call, cell_t cell)
{
    occupants_t here = grid_occupants(self->grid, cell, call->scratch);
    size_t sheep = 0;
    for (size_t i = 0; i < here.count; i++) {
        if (pasture_is_a(self, here.items[i], "sheep")) {
            here.items[sheep++] = here.items[i];
        }
    }
    if (sheep == 0) {
        return 0;
    }
    die(self, call, here.items[random_below(&call->random, sheep)]);
    return self->settings->wolf_gain;
}

static void breed(pasture_t *self, world_call_t *call, size_t parent, cell_t cell)
{
    size_t child = world_spawn(call, self->cast->actors[parent].entry_name);
    if (child == NOBODY) {
        return; /* the run fails, and says why */
    }
    self->births++;
    self->young[parent]++;
    self->energies[parent] /= 2;
    problem_t problem;
    if (!add_animal(self, child, cell, self->energies[parent], &problem)) {
        world_fail(call, "%s", problem.text);
    }
}

/* False if the animal starves. */
static bool spend_energy(pasture_t *self, world_call_t *call, size_t animal, int64_t meal)
{
    double energy = self->energies[animal] - 1 + (double)meal;
    if (energy < (pasture_is_a(self, animal, "wolf") ? 0 : 1)) {
        die(self, call, animal);
        return false;
    }
    self->energies[animal] = energy;
    return true;
}

/* What follows from an animal's move to a cell. */
static void live(pasture_t *self, world_call_t *call, size_t animal, cell_t cell)
{
    bool is_wolf = pasture_is_a(self, animal, "wolf");
    if (spend_energy(self, call, animal, is_wolf ? hunt(self, call, cell) : graze(self, cell)) &&
        random_unit(&call->random) < (is_wolf ? self->settings->wolf_breeding : self->settings->sheep_breeding)) {
        breed(self, call, animal, cell);
    }
}

const char *pasture_move(pasture_t *self, world_call_t *call, size_t animal, pasture_way_t way)
{
    if (!grid_has(self->grid, animal) || self->has_moved[animal]) {
        return "only an animal can move, and only once in a tick";
    }
    cell_t cell = next_cell(grid_cell_of(self->grid, animal), way);
    problem_t problem;
    if (!grid_place(self->grid, animal, cell, &problem)) {
        return arena_format(call->scratch, "%s", problem.text);
    }
    self->has_moved[animal] = true;
    live(self, call, animal, cell);
    return NULL;
}

void pasture_rest(pasture_t *self, world_call_t *call, size_t animal)
{
    if (grid_has(self->grid, animal) && !self->has_moved[animal]) {
        self->has_moved[animal] = true;
        spend_energy(self, call, animal, 0);
    }
}

bool pasture_handle(pasture_t *self, world_call_t *call, size_t sender, const message_t *message)
{
    const pasture_move_t *move = as_pasture_move(message);
    const char *refusal = move ? pasture_move(self, call, sender, move->way) : NULL;
    if (refusal) {
        world_refuse(call, message, "%s", refusal);
    }
    return move != NULL;
}

void pasture_step(pasture_t *self, world_call_t *call)
{
    (void)call;
    for (int64_t i = 0; i < self->settings->side * self->settings->side; i++) {
        self->regrowth[i] -= self->regrowth[i] > 0;
    }
    for (size_t i = 0; i < self->count; i++) {
        self->has_moved[i] = false;
    }
}
