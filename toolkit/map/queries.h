/* Reads the path queries of a Moving AI .scen file. */
#pragma once

#include <muster/arena.h>
#include <muster/buffer.h>
#include <muster/problem.h>
#include <muster/toolkit/graph.h>

enum { QUERIES_MAX_COUNT = 1000000 };

typedef struct {
    int64_t column, row;
    waypoint_t waypoint; /* set by queries_locate */
} query_end_t;

typedef struct {
    query_end_t from, to;
    int line;
} query_t;

typedef struct {
    const char *file;
    grid_size_t size; /* of the map that all the queries are for */
    query_t *items;
    size_t count; /* at least 1 */
} queries_t;

/* `saved` is the file, in UTF-8, UTF-16 or Windows-1252, of at most MAP_MAX_BYTES. */
bool queries_read(arena_t *arena, bytes_t saved, const char *file, queries_t *out, problem_t *problem);

/* Returns a new graph, which is `map` scaled to the queries' size, and finds each end's waypoint in it. No path need
 * join a query's ends. NULL if `map` is no grid, an end is blocked, or the graph would be too large. */
graph_t *queries_locate(queries_t *self, const graph_t *map, problem_t *problem);
