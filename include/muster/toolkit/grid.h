/* A grid of square cells that hold occupants, with layers of values such as grass. space.h has the common rules. */
#pragma once

#include <muster/random.h>
#include <muster/toolkit/space.h>

enum {
    GRID_MAX_CELLS = 1 << 24,
    GRID_MAX_LAYERS = 64,
    GRID_MAX_VALUES = 1 << 26, /* in all layers together */
};

typedef struct muster_grid grid_t;

/* From (0, 0) to (width - 1, height - 1). */
typedef struct {
    int64_t x, y;
} cell_t;

typedef struct {
    cell_t *items;
    size_t count;
} cells_t;

typedef struct {
    int64_t width, height;
    size_t capacity; /* the most occupants of one cell; 0 for no limit */
    bool is_torus;   /* joins the opposite edges, so that any coordinates name a cell */
} grid_options_t;

typedef enum {
    GRID_MOORE,       /* by Chebyshev distance: 8 cells at a radius of 1 */
    GRID_VON_NEUMANN, /* by Manhattan distance: 4 cells at a radius of 1 */
} grid_neighbourhood_t;

grid_t *grid_new(grid_options_t options, problem_t *problem) MUSTER_PREFIXED(grid_new);
void grid_destroy(grid_t **self) MUSTER_PREFIXED(grid_destroy);
grid_options_t grid_options(const grid_t *self) MUSTER_PREFIXED(grid_options);

/* Whether the coordinates name a cell. On a torus they always do. */
bool grid_contains(const grid_t *self, cell_t cell) MUSTER_PREFIXED(grid_contains);

/* Puts an occupant in a cell, or moves it there, in constant time. Fails if the cell is off the grid or full. */
bool grid_place(grid_t *self, size_t occupant, cell_t cell, problem_t *problem) MUSTER_PREFIXED(grid_place);

/* Does nothing if the occupant is not on the grid. */
void grid_remove(grid_t *self, size_t occupant) MUSTER_PREFIXED(grid_remove);

bool grid_has(const grid_t *self, size_t occupant) MUSTER_PREFIXED(grid_has);

/* (-1, -1) if the occupant is not on the grid. */
cell_t grid_cell_of(const grid_t *self, size_t occupant) MUSTER_PREFIXED(grid_cell_of);

size_t grid_population(const grid_t *self) MUSTER_PREFIXED(grid_population);

/* Every occupant, in rising order. */
occupants_t grid_everyone(const grid_t *self, arena_t *arena) MUSTER_PREFIXED(grid_everyone);

/* How many are in a cell, and who, with the latest to arrive first. A cell that is off the grid has nobody. */
size_t grid_count(const grid_t *self, cell_t cell) MUSTER_PREFIXED(grid_count);
occupants_t grid_occupants(const grid_t *self, cell_t cell, arena_t *arena) MUSTER_PREFIXED(grid_occupants);

/* The other cells within `radius` of a cell, row after row. Each comes once, even on a small torus. */
cells_t grid_cells_around(const grid_t *self, cell_t centre, int64_t radius, grid_neighbourhood_t neighbourhood,
                          arena_t *arena) MUSTER_PREFIXED(grid_cells_around);

/* The other occupants within `radius` of an occupant, with those of its own cell, in the same order of cells. */
occupants_t grid_neighbours(const grid_t *self, size_t occupant, int64_t radius, grid_neighbourhood_t neighbourhood,
                            arena_t *arena) MUSTER_PREFIXED(grid_neighbours);

cell_t grid_random_cell(const grid_t *self, random_t *random) MUSTER_PREFIXED(grid_random_cell);

/* A cell with nobody in it, each being equally likely, in constant time however few there are. Fails if none is. */
bool grid_random_empty(const grid_t *self, random_t *random, cell_t *out, problem_t *problem)
    MUSTER_PREFIXED(grid_random_empty);

/* Adds a layer of zeros, and returns its values, row after row. They stay at that address as long as the grid lives,
 * also through a load. Keep them finite. NULL on failure. */
double *grid_add_layer(grid_t *self, const char *name, problem_t *problem) MUSTER_PREFIXED(grid_add_layer);

/* NULL if there is no layer of that name. */
double *grid_layer(const grid_t *self, const char *name) MUSTER_PREFIXED(grid_layer);

/* Where a cell's value is in each layer. SIZE_MAX for a cell that is off the grid. */
size_t grid_index(const grid_t *self, cell_t cell) MUSTER_PREFIXED(grid_index);

/* Copies nothing: the result points into the grid, and is valid until that changes. */
muster_saved_grid_t grid_save(const grid_t *self) MUSTER_PREFIXED(grid_save);

/* Replaces the occupants, and the values of the layers. It adds the saved layers that the grid lacks. */
bool grid_load(grid_t *self, const muster_saved_grid_t *saved, problem_t *problem) MUSTER_PREFIXED(grid_load);
