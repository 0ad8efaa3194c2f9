#include <muster/toolkit/grid.h>

#include "toolkit/spaces/occupancy.h"

#include <inttypes.h>
#include <muster/alloc.h>
#include <stdlib.h>
#include <string.h>

_Static_assert((int)GRID_MAX_CELLS <= (int)OCCUPANCY_MAX_PLACES, "each cell is a place");

struct muster_grid {
    grid_options_t options;
    occupancy_t occupancy;
    muster_saved_layer_t *layers;
    size_t layer_count;
    arena_t arena; /* the layers, with their names and values */
};

grid_t *grid_new(grid_options_t options, problem_t *problem)
{
    if (options.width < 1 || options.height < 1 || options.width > GRID_MAX_CELLS / options.height) {
        problem_write(problem, "a grid has from 1 to %d cells, so it cannot be %" PRId64 " by %" PRId64, GRID_MAX_CELLS,
                      options.width, options.height);
        return NULL;
    }
    grid_t *self = alloc_zeroed(1, sizeof *self);
    self->options = options;
    self->layers = ARENA_NEW(&self->arena, muster_saved_layer_t, GRID_MAX_LAYERS);
    occupancy_init(&self->occupancy, (size_t)(options.width * options.height), options.capacity);
    return self;
}

void grid_destroy(grid_t **self)
{
    if (*self) {
        occupancy_release(&(*self)->occupancy);
        arena_release(&(*self)->arena);
        free(*self);
        *self = NULL;
    }
}

grid_options_t grid_options(const grid_t *self)
{
    return self->options;
}

static bool is_within(int64_t coordinate, int64_t length)
{
    return coordinate >= 0 && coordinate < length;
}

static int64_t wrap(int64_t coordinate, int64_t length)
{
    return is_within(coordinate, length) ? coordinate : (coordinate % length + length) % length;
}

bool grid_contains(const grid_t *self, cell_t cell)
{
    return self->options.is_torus ||
           (is_within(cell.x, self->options.width) && is_within(cell.y, self->options.height));
}

size_t grid_index(const grid_t *self, cell_t cell)
{
    int64_t width = self->options.width;
    return grid_contains(self, cell) ? (size_t)(wrap(cell.y, self->options.height) * width + wrap(cell.x, width))
                                     : SIZE_MAX;
}

static cell_t cell_at(const grid_t *self, size_t index)
{
    uint32_t width = (uint32_t)self->options.width;
    return (cell_t){(uint32_t)index % width, (uint32_t)index / width};
}

bool grid_place(grid_t *self, size_t occupant, cell_t cell, problem_t *problem)
{
    size_t index = grid_index(self, cell);
    if (index == SIZE_MAX) {
        return problem_set(problem, "cell (%" PRId64 ", %" PRId64 ") is off the grid, which is %" PRId64 " by %" PRId64,
                           cell.x, cell.y, self->options.width, self->options.height);
    }
    return occupant_check(occupant, problem) &&
           (occupancy_put(&self->occupancy, occupant, index) ||
            problem_set(problem, "cell (%" PRId64 ", %" PRId64 ") is full: its capacity is %zu", cell.x, cell.y,
                        self->options.capacity));
}

void grid_remove(grid_t *self, size_t occupant)
{
    occupancy_remove(&self->occupancy, occupant);
}

bool grid_has(const grid_t *self, size_t occupant)
{
    return occupancy_place_of(&self->occupancy, occupant) >= 0;
}

cell_t grid_cell_of(const grid_t *self, size_t occupant)
{
    int64_t index = occupancy_place_of(&self->occupancy, occupant);
    return index < 0 ? (cell_t){-1, -1} : cell_at(self, (size_t)index);
}

size_t grid_population(const grid_t *self)
{
    return self->occupancy.population;
}

occupants_t grid_everyone(const grid_t *self, arena_t *arena)
{
    return occupancy_everyone(&self->occupancy, arena);
}

size_t grid_count(const grid_t *self, cell_t cell)
{
    size_t index = grid_index(self, cell);
    return index == SIZE_MAX ? 0 : self->occupancy.places[index].count;
}

occupants_t grid_occupants(const grid_t *self, cell_t cell, arena_t *arena)
{
    size_t index = grid_index(self, cell);
    return index == SIZE_MAX ? (occupants_t){0} : occupancy_list(&self->occupancy, index, arena);
}

typedef struct {
    int64_t first, last;
} span_t;

/* The steps along one axis that stay within the radius and lead to different cells, each by its shortest way. */
static span_t steps_from(const grid_t *self, int64_t coordinate, int64_t length, int64_t radius)
{
    int64_t back = self->options.is_torus ? (length - 1) / 2 : coordinate;
    int64_t ahead = length - 1 - back;
    return (span_t){back < radius ? -back : -radius, ahead < radius ? ahead : radius};
}

/* Calls `visit` for each cell of a neighbourhood, with its centre. Once inlined it makes no indirect call. */
static inline void visit_cells(const grid_t *self, cell_t centre, int64_t radius, grid_neighbourhood_t neighbourhood,
                               void (*visit)(void *context, cell_t cell, size_t index), void *context)
{
    int64_t width = self->options.width;
    span_t rows = steps_from(self, centre.y, self->options.height, radius);
    for (int64_t dy = rows.first; dy <= rows.last; dy++) {
        int64_t y = wrap(centre.y + dy, self->options.height);
        span_t columns = steps_from(self, centre.x, width, neighbourhood == GRID_MOORE ? radius : radius - llabs(dy));
        for (int64_t dx = columns.first; dx <= columns.last; dx++) {
            int64_t x = wrap(centre.x + dx, width);
            visit(context, (cell_t){x, y}, (size_t)(y * width + x));
        }
    }
}

typedef struct {
    size_t centre;
    cells_t cells;
} cell_search_t;

static void list_cell(void *context, cell_t cell, size_t index)
{
    cell_search_t *search = context;
    if (index != search->centre) {
        search->cells.items[search->cells.count++] = cell;
    }
}

cells_t grid_cells_around(const grid_t *self, cell_t centre, int64_t radius, grid_neighbourhood_t neighbourhood,
                          arena_t *arena)
{
    cell_search_t search = {.centre = grid_index(self, centre)};
    if (search.centre != SIZE_MAX && radius > 0) {
        centre = cell_at(self, search.centre);
        span_t rows = steps_from(self, centre.y, self->options.height, radius);
        span_t columns = steps_from(self, centre.x, self->options.width, radius);
        int64_t most = (rows.last - rows.first + 1) * (columns.last - columns.first + 1) - 1;
        search.cells.items = ARENA_NEW(arena, cell_t, (size_t)most);
        visit_cells(self, centre, radius, neighbourhood, list_cell, &search);
    }
    return search.cells;
}

typedef struct {
    const occupancy_t *occupancy;
    size_t except, most;
    occupants_t found;
} occupant_search_t;

static void count_occupants(void *context, cell_t cell, size_t index)
{
    (void)cell;
    occupant_search_t *search = context;
    search->most += search->occupancy->places[index].count;
}

static void list_occupants(void *context, cell_t cell, size_t index)
{
    (void)cell;
    occupant_search_t *search = context;
    occupancy_append(search->occupancy, index, search->except, &search->found);
}

occupants_t grid_neighbours(const grid_t *self, size_t occupant, int64_t radius, grid_neighbourhood_t neighbourhood,
                            arena_t *arena)
{
    occupant_search_t search = {.occupancy = &self->occupancy, .except = occupant};
    if (grid_has(self, occupant) && radius >= 0) {
        cell_t centre = grid_cell_of(self, occupant);
        visit_cells(self, centre, radius, neighbourhood, count_occupants, &search);
        search.found.items = ARENA_NEW(arena, size_t, search.most);
        visit_cells(self, centre, radius, neighbourhood, list_occupants, &search);
    }
    return search.found;
}

cell_t grid_random_cell(const grid_t *self, random_t *random)
{
    return cell_at(self, random_below(random, self->occupancy.place_count));
}

bool grid_random_empty(const grid_t *self, random_t *random, cell_t *out, problem_t *problem)
{
    int64_t index = occupancy_random_empty(&self->occupancy, random);
    if (index < 0) {
        return problem_set(problem, "none of the grid's %zu cells is empty", self->occupancy.place_count);
    }
    *out = cell_at(self, (size_t)index);
    return true;
}

double *grid_layer(const grid_t *self, const char *name)
{
    for (size_t i = 0; i < self->layer_count; i++) {
        if (strcmp(self->layers[i].name, name) == 0) {
            return self->layers[i].values.items;
        }
    }
    return NULL;
}

static bool check_new_layer(const grid_t *self, const char *name, problem_t *problem)
{
    size_t cells = self->occupancy.place_count;
    size_t most = GRID_MAX_VALUES / cells < GRID_MAX_LAYERS ? GRID_MAX_VALUES / cells : GRID_MAX_LAYERS;
    if (!name_is_valid(name)) {
        return problem_set(problem, "\"%s\" cannot name a layer; use letters, digits, \"-\" and \"_\"", name);
    }
    if (grid_layer(self, name)) {
        return problem_set(problem, "the grid has a layer \"%s\" already", name);
    }
    return self->layer_count < most ||
           problem_set(problem, "a grid of %zu cells has at most %zu layers, so none for \"%s\"", cells, most, name);
}

double *grid_add_layer(grid_t *self, const char *name, problem_t *problem)
{
    if (!check_new_layer(self, name, problem)) {
        return NULL;
    }
    size_t cells = self->occupancy.place_count;
    double *values = ARENA_NEW(&self->arena, double, cells);
    self->layers[self->layer_count++] = (muster_saved_layer_t){arena_string(&self->arena, name), {values, cells}};
    return values;
}

muster_saved_grid_t grid_save(const grid_t *self)
{
    return (muster_saved_grid_t){.width = self->options.width,
                                 .height = self->options.height,
                                 .occupants = occupancy_save(&self->occupancy),
                                 .layers = {self->layers, self->layer_count}};
}

static bool load_layer(grid_t *self, size_t number, const muster_saved_layer_t *saved, problem_t *problem)
{
    if (number == self->layer_count && !grid_add_layer(self, saved->name, problem)) {
        return false;
    }
    const muster_saved_layer_t *own = &self->layers[number];
    if (strcmp(own->name, saved->name) != 0) {
        return problem_set(problem, "the saved grid has the layer \"%s\" in place of \"%s\"", saved->name, own->name);
    }
    if (saved->values.count != own->values.count) {
        return problem_set(problem, "the layer \"%s\" has %zu values for %zu cells", saved->name, saved->values.count,
                           own->values.count);
    }
    memcpy(own->values.items, saved->values.items, own->values.count * sizeof(double));
    return true;
}

bool grid_load(grid_t *self, const muster_saved_grid_t *saved, problem_t *problem)
{
    if (saved->width != self->options.width || saved->height != self->options.height) {
        return problem_set(problem, "the saved grid is %" PRId64 " by %" PRId64 ", not %" PRId64 " by %" PRId64,
                           saved->width, saved->height, self->options.width, self->options.height);
    }
    if (saved->layers.count < self->layer_count) {
        return problem_set(problem, "the saved grid has %zu layers, not %zu", saved->layers.count, self->layer_count);
    }
    for (size_t i = 0; i < saved->layers.count; i++) {
        if (!load_layer(self, i, &saved->layers.items[i], problem)) {
            return false;
        }
    }
    return occupancy_load(&self->occupancy, &saved->occupants, "cell", problem);
}
