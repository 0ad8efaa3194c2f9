#include "support/unit.h"

#include <muster/file.h>
#include <muster/toolkit/map.h>

static waypoint_t waypoint_at(const graph_t *graph, double x, double y, double z)
{
    vec3_t point = {x, y, z};
    waypoint_t nearest = graph_nearest(graph, point);
    ck_assert_msg(vec3_distance(graph_position(graph, nearest), point) == 0, "no waypoint at (%g, %g, %g)", x, y, z);
    return nearest;
}

static graph_t *shipped_map(const char *path)
{
    buffer_t saved = {0};
    problem_t problem = {0};
    ck_assert_msg(file_read(path, MAP_MAX_BYTES, &saved, &problem), "%s", problem.text);
    graph_t *graph = map_read(buffer_bytes(&saved), path, &problem);
    ck_assert_msg(graph, "%s", problem.text);
    buffer_release(&saved);
    return graph;
}

static waypoint_t opposite(const graph_t *graph, waypoint_t waypoint)
{
    vec3_t at = graph_position(graph, waypoint);
    return waypoint_at(graph, -at.x, at.y, -at.z);
}

START_TEST(yard_is_a_five_by_five_lattice)
{
    graph_t *yard = shipped_map(WORLD_ROOT "/maps/yard.obj");
    ck_assert_uint_eq(graph_waypoint_count(yard), 25);
    ck_assert_uint_eq(graph_edge_count(yard), 40);
    for (int along = 0; along < 40; along += 10) {
        for (int across = 0; across <= 40; across += 10) {
            ck_assert(
                graph_adjacent(yard, waypoint_at(yard, along, 0, across), waypoint_at(yard, along + 10, 0, across)));
            ck_assert(
                graph_adjacent(yard, waypoint_at(yard, across, 0, along), waypoint_at(yard, across, 0, along + 10)));
        }
    }
    graph_destroy(&yard);
}
END_TEST

START_TEST(fort_is_the_same_after_a_half_turn)
{
    graph_t *fort = shipped_map(WORLD_ROOT "/maps/fort.obj");
    for (waypoint_t from = 0; graph_has(fort, from); from++) {
        size_t count = 0;
        const uint32_t *neighbours = graph_neighbours(fort, from, &count);
        for (size_t i = 0; i < count; i++) {
            ck_assert(graph_adjacent(fort, opposite(fort, from), opposite(fort, neighbours[i])));
        }
    }
    graph_destroy(&fort);
}
END_TEST

START_TEST(fort_joins_its_landmarks_on_two_levels)
{
    graph_t *fort = shipped_map(WORLD_ROOT "/maps/fort.obj");
    ck_assert_uint_eq(graph_component_count(fort), 1);
    ck_assert(graph_connected(fort, waypoint_at(fort, -48, 0, 0), waypoint_at(fort, 36, 4, 18)));
    ck_assert(graph_connected(fort, waypoint_at(fort, -30, 0, 24), waypoint_at(fort, 0, 4, 0)));
    ck_assert(!graph_adjacent(fort, waypoint_at(fort, 0, 0, 0), waypoint_at(fort, 0, 4, 0)));
    graph_destroy(&fort);
}
END_TEST

UNIT_TESTS(yard_is_a_five_by_five_lattice, fort_is_the_same_after_a_half_turn, fort_joins_its_landmarks_on_two_levels)
