/* Reads a waypoint graph from a Wavefront OBJ file or a Moving AI grid. The content tells which, not the name. */
#pragma once

#include "common/buffer.h"
#include "common/map/graph.h"
#include "common/problem.h"

enum { MAP_MAX_BYTES = 64 << 20 };

/* `saved` is the file as it was saved (see text_decode), and `file` its name for errors. The graph has at least one
 * waypoint. Grid cell (column, row) lies at (column, row, 0). */
graph_t *map_read(bytes_t saved, const char *file, problem_t *problem);
