#include <muster/toolkit/map.h>

#include "commands.h"
#include "common/text.h"
#include "launch/cli/present.h"

#include "toolkit/map/queries.h"
#include <inttypes.h>
#include <muster/file.h>
#include <muster/toolkit/astar.h>
#include <string.h>

/* On a grid a point is a passable cell. On any other map it is the nearest waypoint. */
static bool read_end(call_t *call, const graph_t *graph, const char *flag, waypoint_t *out)
{
    const char *text = call_text(call, flag);
    double at[3] = {0};
    size_t count = 0;
    bool read = true;
    for (char *rest = arena_string(call->arena, text); rest && read; count++) {
        char *number = strsep(&rest, ",");
        read = count < 3 && text_to_real(number + strspn(number, " "), &at[count]) && fabs(at[count]) <= 1e12;
    }
    if (!read || count < 2) {
        return problem_set(call->problem, "--%s: expected X,Y or X,Y,Z, not \"%s\"", flag, text);
    }
    if (!graph_is_grid(graph)) {
        *out = graph_nearest(graph, (vec3_t){at[0], at[1], at[2]});
        return true;
    }
    return graph_find_cell(graph, llround(at[0]), llround(at[1]), out) ||
           problem_set(call->problem, "--%s: the cell %s is blocked, or outside the grid", flag, text);
}

static void show_path(buffer_t *out, const value_t *result)
{
    const value_t *path = value_get(result, "path");
    buffer_format(out, "length %.8f\n", value_get(result, "length")->real);
    for (size_t i = 0; i < 3 * (size_t)path->count; i++) {
        text_add_real(out, path->items[i / 3].items[i % 3].real);
        buffer_add(out, i % 3 == 2 ? "\n" : ",");
    }
}

static int find_path(call_t *call, const graph_t *graph, astar_t *astar)
{
    waypoint_t from = 0;
    waypoint_t to = 0;
    path_t path;
    if (!read_end(call, graph, "from", &from) || !read_end(call, graph, "to", &to)) {
        return EXIT_BAD_INPUT;
    }
    if (!astar_find(astar, from, to, &path)) {
        bool crosses_shore = graph_is_water(graph, from) != graph_is_water(graph, to);
        return call_fail(call, EXIT_FAILED, "no path joins %s and %s%s", call_text(call, "from"), call_text(call, "to"),
                         crosses_shore ? ": one is on land and the other in water" : "");
    }
    value_t *points = ARENA_NEW(call->arena, value_t, path.count);
    for (size_t i = 0; i < path.count; i++) {
        vec3_t at = graph_position(graph, path.waypoints[i]);
        value_t xyz[] = {value_real(at.x), value_real(at.y), value_real(at.z)};
        value_t point = value_list(xyz, 3);
        points[i] = value_clone(call->arena, &point);
    }
    value_t result = value_with(call->arena, (value_t){0}, "length", value_real(path.length));
    result = value_with(call->arena, result, "path", value_list(points, path.count));
    return present_result(call, &result, show_path);
}

static void show_lengths(buffer_t *out, const value_t *lengths)
{
    for (size_t i = 0; i < lengths->count; i++) {
        buffer_format(out, "%.8f\n", lengths->items[i].real);
    }
}

static int measure_queries(call_t *call, const queries_t *queries, astar_t *astar)
{
    value_t *lengths = ARENA_NEW(call->arena, value_t, queries->count);
    for (size_t i = 0; i < queries->count; i++) {
        const query_t *query = &queries->items[i];
        path_t path;
        if (!astar_find(astar, query->from.waypoint, query->to.waypoint, &path)) {
            return call_fail(call, EXIT_FAILED, "%s:%d: no path joins the two cells", queries->file, query->line);
        }
        lengths[i] = value_real(path.length);
    }
    value_t result = value_list(lengths, queries->count);
    return present_result(call, &result, show_lengths);
}

/* Another size may also mean that the queries are for another map, so the user is told. */
static void tell_of_scaling(const graph_t *map, grid_size_t wanted)
{
    grid_size_t size = graph_grid_size(map);
    if (graph_is_grid(map) && (size.width != wanted.width || size.height != wanted.height)) {
        present_note("scaling the map from %" PRId64 " by %" PRId64 " to the queries' %" PRId64 " by %" PRId64,
                     size.width, size.height, wanted.width, wanted.height);
    }
}

static int answer_queries(call_t *call, const graph_t *map)
{
    const char *file = call_text(call, "queries");
    buffer_t saved = {0};
    queries_t queries;
    bool read = file_read(file, MAP_MAX_BYTES, &saved, call->problem) &&
                queries_read(call->arena, buffer_bytes(&saved), file, &queries, call->problem);
    buffer_release(&saved);
    if (!read) {
        return EXIT_BAD_INPUT;
    }
    tell_of_scaling(map, queries.size);
    graph_t *graph = queries_locate(&queries, map, call->problem);
    if (!graph) {
        return EXIT_BAD_INPUT;
    }
    astar_t *astar = astar_new(graph);
    int status = measure_queries(call, &queries, astar);
    astar_destroy(&astar);
    graph_destroy(&graph);
    return status;
}

static int describe(call_t *call, const graph_t *graph)
{
    value_t counts =
        value_with(call->arena, (value_t){0}, "waypoints", value_int((int64_t)graph_waypoint_count(graph)));
    counts = value_with(call->arena, counts, "edges", value_int((int64_t)graph_edge_count(graph)));
    counts = value_with(call->arena, counts, "components", value_int((int64_t)graph_component_count(graph)));
    return present_result(call, &counts, present_tree);
}

static int map(call_t *call)
{
    bool finds = call_has(call, "from");
    if (finds != call_has(call, "to") || (finds && call_has(call, "queries"))) {
        return call_fail(call, EXIT_BAD_INPUT, "give both --from and --to, or --queries, or none of them");
    }
    buffer_t saved = {0};
    graph_t *graph = file_read(call->operands[0], MAP_MAX_BYTES, &saved, call->problem)
                         ? map_read(buffer_bytes(&saved), call->operands[0], call->problem)
                         : NULL;
    buffer_release(&saved);
    if (!graph) {
        return EXIT_BAD_INPUT;
    }
    astar_t *astar = astar_new(graph);
    int status = finds                       ? find_path(call, graph, astar)
                 : call_has(call, "queries") ? answer_queries(call, graph)
                                             : describe(call, graph);
    astar_destroy(&astar);
    graph_destroy(&graph);
    return status;
}

const command_t map_command = {
    .name = "map",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Describe an OBJ or Moving AI map, or find paths in it",
    .example = "muster map level.obj --from -48,0,0 --to 48,0,0",
    .flags =
        (const flag_t[]){
            {"from", "X,Y[,Z]", "Where a path starts: a cell of a grid, or else the nearest waypoint"},
            {"to", "X,Y[,Z]", "Where it ends"},
            {"queries", "FILE.scen", "Print the length of each query's path, one a line"},
            FLAG_JSON,
            {0},
        },
    .run = map,
};
