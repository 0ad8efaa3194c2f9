/* Shortest paths by A*. An answer depends on the graph and the two ends alone, never on earlier questions. */
#pragma once

#include <muster/export.h>
#include <muster/toolkit/graph.h>

typedef struct astar astar_t;

typedef struct {
    const waypoint_t *waypoints; /* both ends included; valid until the next search */
    size_t count;
    double length;
} path_t;

/* Holds the working memory for searches in `graph`, which must outlive it. */
astar_t *astar_new(const graph_t *graph) MUSTER_PREFIXED(astar_new);

/* False when no path joins the two. */
bool astar_find(astar_t *self, waypoint_t from, waypoint_t to, path_t *out) MUSTER_PREFIXED(astar_find);

void astar_destroy(astar_t **self) MUSTER_PREFIXED(astar_destroy);
