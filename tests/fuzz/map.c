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
    arena_t arena = {0};
    query_t *queries = NULL;
    size_t count = 0;
    if (has_queries && queries_read(&arena, graph, saved_queries, "queries", &queries, &count, &problem)) {
        search(graph, queries[count - 1].from, queries[count - 1].to);
    }
    arena_release(&arena);
    graph_destroy(&graph);
    return 0;
}
