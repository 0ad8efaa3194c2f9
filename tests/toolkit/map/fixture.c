#include "fixture.h"

graph_t *map_of(const char *text)
{
    problem_t problem = {0};
    graph_t *graph = map_read(bytes_of_string(text), "m", &problem);
    ck_assert_msg(graph, "%s", problem.text);
    return graph;
}

waypoint_t waypoint_at(const graph_t *graph, double x, double y, double z)
{
    vec3_t point = {x, y, z};
    waypoint_t nearest = graph_nearest(graph, point);
    ck_assert_msg(vec3_distance(graph_position(graph, nearest), point) == 0, "no waypoint at (%g, %g, %g)", x, y, z);
    return nearest;
}

void assert_counts(const char *text, size_t waypoints, size_t edges, size_t components)
{
    graph_t *graph = map_of(text);
    ck_assert_msg(graph_waypoint_count(graph) == waypoints && graph_edge_count(graph) == edges &&
                      graph_component_count(graph) == components,
                  "%zu waypoints, %zu edges and %zu components in:\n%.200s", graph_waypoint_count(graph),
                  graph_edge_count(graph), graph_component_count(graph), text);
    graph_destroy(&graph);
}

void assert_refused(const char *text, const char *start)
{
    problem_t problem = {0};
    ck_assert_msg(!map_read(bytes_of_string(text), "m", &problem), "accepted:\n%.200s", text);
    ck_assert_msg(strncmp(problem.text, start, strlen(start)) == 0, "got '%s', not '%s'", problem.text, start);
}

void append_repeated(buffer_t *out, const char *text, size_t times)
{
    size_t size = strlen(text);
    for (size_t i = 0; i < times; i++) {
        buffer_append(out, text, size);
    }
}
