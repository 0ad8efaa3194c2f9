/* An undirected graph of waypoints, numbered from 0, whose edges weigh their length. It never changes once built. */
#pragma once

#include "common/vec3.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct graph graph_t;
typedef int64_t waypoint_t;

size_t graph_waypoint_count(const graph_t *self);
size_t graph_edge_count(const graph_t *self);
size_t graph_component_count(const graph_t *self);

/* Any number may be asked about here. The functions below take only waypoints that the graph has. */
bool graph_has(const graph_t *self, waypoint_t waypoint);

vec3_t graph_position(const graph_t *self, waypoint_t waypoint);
bool graph_adjacent(const graph_t *self, waypoint_t a, waypoint_t b);

/* Whether some path joins the two. Takes constant time. */
bool graph_connected(const graph_t *self, waypoint_t a, waypoint_t b);

/* The straight distance, which for neighbours is their edge's length. */
double graph_distance(const graph_t *self, waypoint_t a, waypoint_t b);

/* The lowest-numbered of the waypoints nearest to `point`. */
waypoint_t graph_nearest(const graph_t *self, vec3_t point);

void graph_destroy(graph_t **self);
