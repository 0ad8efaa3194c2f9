/* An OBJ or Moving AI map, and perhaps its queries. */
#include "harness.h"

#include "toolkit/map/queries.h"
#include <muster/toolkit/astar.h>
#include <muster/toolkit/map.h>
#include <muster/toolkit/surface.h>

static void search(const graph_t *graph, waypoint_t from, waypoint_t to)
{
    static const problem_t disagreement = {"A* and the graph's components disagree"};
    astar_t *astar = astar_new(graph);
    fuzz_require(astar_find(astar, from, to, &(path_t){0}) == graph_connected(graph, from, to), &disagreement);
    astar_destroy(&astar);
}

/* A few bytes can ask for millions of cells, which are slow to make and reach no other code. */
enum { MOST_SCALED_CELLS = 1 << 16 };

static void answer(const graph_t *map, bytes_t saved)
{
    arena_t arena = {0};
    problem_t problem;
    queries_t queries;
    if (queries_read(&arena, saved, "queries", &queries, &problem) &&
        queries.size.width * queries.size.height <= MOST_SCALED_CELLS) {
        graph_t *graph = queries_locate(&queries, map, &problem);
        if (graph) {
            const query_t *last = &queries.items[queries.count - 1];
            search(graph, last->from.waypoint, last->to.waypoint);
        }
        graph_destroy(&graph);
    }
    arena_release(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    bytes_t map = {(const char *)data, size};
    bytes_t saved_queries;
    bool has_queries = fuzz_split(&map, &saved_queries);
    problem_t problem;
    surface_t surface = {0};
    surface_read(&surface, map, "scenery", &problem);
    surface_release(&surface);
    graph_t *graph = map_read(map, "map", &problem);
    if (!graph) {
        return 0;
    }
    search(graph, graph_nearest(graph, (vec3_t){0}), (waypoint_t)graph_waypoint_count(graph) - 1);
    if (has_queries) {
        answer(graph, saved_queries);
    }
    graph_destroy(&graph);
    return 0;
}
