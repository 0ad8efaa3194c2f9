/* What a reader collects before it becomes a graph. A zeroed draft_t is empty and ready. */
#pragma once

#include <muster/toolkit/graph.h>

typedef struct {
    uint32_t a, b;
} edge_t;

typedef struct {
    vec3_t *positions;
    size_t position_count;
    size_t position_capacity;
    edge_t *edges; /* in either direction, and perhaps more than once */
    size_t edge_count;
    size_t edge_capacity;
    grid_size_t grid_size; /* if set, the positions are the cells of land and then of water, each in reading order */
    size_t water_count;
} draft_t;

/* Returns the number of the new position. */
uint32_t draft_add_position(draft_t *self, vec3_t position);
void draft_add_edge(draft_t *self, uint32_t a, uint32_t b);

/* Merges equal positions, then drops the edges that join a position to itself and the positions that no edge uses.
 * What remains keeps its order. */
void draft_weld(draft_t *self);

void draft_release(draft_t *self);

/* Every edge of `draft` must join two different positions. */
graph_t *graph_new(const draft_t *draft);
