/* Reads the path queries of a Moving AI .scen file. */
#pragma once

#include <muster/arena.h>
#include <muster/buffer.h>
#include <muster/problem.h>
#include <muster/toolkit/graph.h>

enum { QUERIES_MAX_COUNT = 1000000 };

typedef struct {
    waypoint_t from, to;
    int line;
} query_t;

/* `saved` is the file, in UTF-8, UTF-16 or Windows-1252, of at most MAP_MAX_BYTES. `graph` must be a grid of the size
 * that each query states. There is at least one query. Both its ends are passable, but no path need join them. */
bool queries_read(arena_t *arena, const graph_t *graph, bytes_t saved, const char *file, query_t **queries,
                  size_t *count, problem_t *problem);
