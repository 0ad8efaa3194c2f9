#include "toolkit/map/terrain.h"

#include <inttypes.h>
#include <muster/alloc.h>
#include <muster/toolkit/map.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(MAP_MAX_EDGES >= 4 * MAP_MAX_WAYPOINTS, "a cell adds up to four edges, which are not counted");

static const uint32_t NO_WAYPOINT = UINT32_MAX;

/* `above` and `here` hold the waypoints of two rows. Each edge is added from the end that is read last. */
static void join_cell(draft_t *draft, const uint32_t *above, const uint32_t *here, size_t column)
{
    bool left = column > 0 && here[column - 1] != NO_WAYPOINT;
    bool right = (int64_t)column + 1 < draft->grid_size.width && here[column + 1] != NO_WAYPOINT;
    bool up = above[column] != NO_WAYPOINT;
    if (up && left && above[column - 1] != NO_WAYPOINT) {
        draft_add_edge(draft, here[column], above[column - 1]);
    }
    if (up) {
        draft_add_edge(draft, here[column], above[column]);
    }
    if (up && right && above[column + 1] != NO_WAYPOINT) {
        draft_add_edge(draft, here[column], above[column + 1]);
    }
    if (left) {
        draft_add_edge(draft, here[column], here[column - 1]);
    }
}

/* Adds the cells of one terrain, as if all others were blocked. */
static void join_terrain(const uint8_t *cells, terrain_t terrain, draft_t *draft)
{
    size_t width = (size_t)draft->grid_size.width;
    uint32_t *above = alloc_zeroed(width, sizeof *above);
    uint32_t *here = alloc_zeroed(width, sizeof *here);
    for (size_t column = 0; column < width; column++) {
        above[column] = NO_WAYPOINT;
    }
    for (int64_t row = 0; row < draft->grid_size.height; row++, cells += width) {
        for (size_t column = 0; column < width; column++) {
            vec3_t position = {(double)column, (double)row, 0};
            here[column] = cells[column] == terrain ? draft_add_position(draft, position) : NO_WAYPOINT;
        }
        for (size_t column = 0; column < width; column++) {
            if (here[column] != NO_WAYPOINT) {
                join_cell(draft, above, here, column);
            }
        }
        memcpy(above, here, width * sizeof *here);
    }
    free(above);
    free(here);
}

void terrain_join(const uint8_t *cells, draft_t *draft)
{
    join_terrain(cells, TERRAIN_LAND, draft);
    size_t land_count = draft->position_count;
    join_terrain(cells, TERRAIN_WATER, draft);
    draft->water_count = draft->position_count - land_count;
}

static uint8_t *cells_of(const graph_t *grid)
{
    grid_size_t size = graph_grid_size(grid);
    uint8_t *cells = alloc_zeroed((size_t)(size.width * size.height), sizeof *cells);
    for (waypoint_t i = 0; graph_has(grid, i); i++) {
        vec3_t at = graph_position(grid, i);
        cells[(int64_t)at.y * size.width + (int64_t)at.x] = graph_is_water(grid, i) ? TERRAIN_WATER : TERRAIN_LAND;
    }
    return cells;
}

/* Returns how many of the cells that it wrote are passable. */
static size_t scale_cells(const graph_t *grid, grid_size_t size, uint8_t *out)
{
    grid_size_t old = graph_grid_size(grid);
    uint8_t *cells = cells_of(grid);
    size_t passable = 0;
    for (int64_t row = 0; row < size.height; row++) {
        const uint8_t *source = cells + row * old.height / size.height * old.width;
        for (int64_t column = 0; column < size.width; column++, out++) {
            *out = source[column * old.width / size.width];
            passable += *out != TERRAIN_BLOCKED;
        }
    }
    free(cells);
    return passable;
}

graph_t *terrain_scale(const graph_t *grid, grid_size_t size, problem_t *problem)
{
    uint8_t *cells = alloc_zeroed((size_t)(size.width * size.height), sizeof *cells);
    graph_t *scaled = NULL;
    if (scale_cells(grid, size, cells) <= MAP_MAX_WAYPOINTS) {
        draft_t draft = {.grid_size = size};
        terrain_join(cells, &draft);
        scaled = graph_new(&draft);
        draft_release(&draft);
    } else {
        problem_write(problem,
                      "scaled to %" PRId64 " by %" PRId64 ", the map has more than the limit of %d passable cells",
                      size.width, size.height, MAP_MAX_WAYPOINTS);
    }
    free(cells);
    return scaled;
}
