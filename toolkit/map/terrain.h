/* The cells of a grid, and the graph that they make. Land joins land and water joins water: a cell is joined to each of
 * its eight neighbours of the same terrain, and diagonally only if both cells beside the step have that terrain too. */
#pragma once

#include "toolkit/map/draft.h"

#include <muster/problem.h>

typedef enum { TERRAIN_BLOCKED, TERRAIN_LAND, TERRAIN_WATER } terrain_t;

/* Fills a draft that has only its `grid_size`. `cells` holds a terrain_t for each cell, in reading order. */
void terrain_join(const uint8_t *cells, draft_t *draft);

/* A new graph of `size` cells, each side from 1 to MAP_MAX_GRID_SIDE. Its cell (x, y) has the terrain of the cell
 * (x * old width / new width, y * old height / new height) of `grid`, rounded down. It may have no edge. NULL if it
 * would have more than MAP_MAX_WAYPOINTS. */
graph_t *terrain_scale(const graph_t *grid, grid_size_t size, problem_t *problem);
