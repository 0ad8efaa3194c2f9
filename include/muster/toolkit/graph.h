/* An undirected graph of waypoints, numbered from 0, whose edges weigh their length. It never changes once built. */
#pragma once

#include <muster/export.h>
#include <muster/vec3.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct graph graph_t;
typedef int64_t waypoint_t;

size_t graph_waypoint_count(const graph_t *self) MUSTER_PREFIXED(graph_waypoint_count);
size_t graph_edge_count(const graph_t *self) MUSTER_PREFIXED(graph_edge_count);
size_t graph_component_count(const graph_t *self) MUSTER_PREFIXED(graph_component_count);

/* Whether the graph was read from a grid, so that its positions are cells. */
bool graph_is_grid(const graph_t *self) MUSTER_PREFIXED(graph_is_grid);

/* Any number may be asked about here. The functions below take only waypoints that the graph has. */
bool graph_has(const graph_t *self, waypoint_t waypoint) MUSTER_PREFIXED(graph_has);

/* Only a grid has water. No edge joins it to land, and its waypoints are numbered after all those of land. */
bool graph_is_water(const graph_t *self, waypoint_t waypoint) MUSTER_PREFIXED(graph_is_water);

vec3_t graph_position(const graph_t *self, waypoint_t waypoint) MUSTER_PREFIXED(graph_position);
bool graph_adjacent(const graph_t *self, waypoint_t a, waypoint_t b) MUSTER_PREFIXED(graph_adjacent);

/* In rising order, and valid as long as the graph. */
const uint32_t *graph_neighbours(const graph_t *self, waypoint_t waypoint, size_t *count)
    MUSTER_PREFIXED(graph_neighbours);

/* Whether some path joins the two. Takes constant time. */
bool graph_connected(const graph_t *self, waypoint_t a, waypoint_t b) MUSTER_PREFIXED(graph_connected);

/* The straight distance, which for neighbours is their edge's length and is never 0. */
double graph_distance(const graph_t *self, waypoint_t a, waypoint_t b) MUSTER_PREFIXED(graph_distance);

/* The lowest-numbered of the waypoints nearest to `point`. Water counts only if the graph has no land. */
waypoint_t graph_nearest(const graph_t *self, vec3_t point) MUSTER_PREFIXED(graph_nearest);

typedef struct {
    int64_t width, height;
} grid_size_t;

/* Zero by zero for a graph that is no grid. */
grid_size_t graph_grid_size(const graph_t *self) MUSTER_PREFIXED(graph_grid_size);

/* False for a blocked cell, a cell outside the grid, and a graph that is no grid. */
bool graph_find_cell(const graph_t *self, int64_t column, int64_t row, waypoint_t *out)
    MUSTER_PREFIXED(graph_find_cell);

void graph_destroy(graph_t **self) MUSTER_PREFIXED(graph_destroy);
