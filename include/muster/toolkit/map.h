/* Reads a waypoint graph from a Wavefront OBJ file or a Moving AI grid. The content tells which, not the name. */
#pragma once

#include <muster/buffer.h>
#include <muster/export.h>
#include <muster/problem.h>
#include <muster/toolkit/graph.h>

enum {
    MAP_MAX_BYTES = 64 << 20,
    MAP_MAX_WAYPOINTS = 2000000,     /* passable cells, or OBJ vertices before equal ones are merged */
    MAP_MAX_EDGES = 8000000,         /* before repeated ones are merged */
    MAP_MAX_GRID_SIDE = 8192,        /* cells */
    MAP_MAX_COORDINATE = 1000000000, /* either side of zero */
};

/* `saved` is the file, in UTF-8, UTF-16 or Windows-1252, and `file` its name for errors. The graph has at least one
 * edge. Grid cell (column, row) lies at (column, row, 0). */
graph_t *map_read(bytes_t saved, const char *file, problem_t *problem) MUSTER_PREFIXED(map_read);
