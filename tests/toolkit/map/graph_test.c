#include "fixture.h"

static const char TRIANGLE_AND_LINE[] = "v 0 0 0\nv 3 0 0\nv 3 4 12\nv 10 0 0\nv 20 0 0\nf 3 2 1\nl 4 5 4\n";
static const char GRID[] = "height 2\nwidth 3\nmap\n.@.\n...\n";

START_TEST(graph_has_only_its_own_numbers)
{
    graph_t *graph = map_of(TRIANGLE_AND_LINE);
    ck_assert(graph_has(graph, 0) && graph_has(graph, 4));
    ck_assert(!graph_has(graph, -1) && !graph_has(graph, 5) && !graph_has(graph, INT64_MIN));
    ck_assert(!graph_has(graph, INT64_C(1) << 32));
    graph_destroy(&graph);
}
END_TEST

START_TEST(edges_and_components_hold_in_both_directions)
{
    graph_t *graph = map_of(TRIANGLE_AND_LINE);
    for (waypoint_t a = 0; a < 5; a++) {
        for (waypoint_t b = 0; b < 5; b++) {
            bool same_part = (a < 3) == (b < 3);
            ck_assert_int_eq(graph_connected(graph, a, b), same_part);
            ck_assert_int_eq(graph_adjacent(graph, a, b), same_part && a != b);
        }
    }
    graph_destroy(&graph);
}
END_TEST

START_TEST(neighbours_rise_without_repeats)
{
    graph_t *graph = map_of("v 0 0 0\nv 1 0 0\nv 2 0 0\nv 3 0 0\nl 4 2 1 2 3 2 4\n");
    size_t count = 0;
    const uint32_t *neighbours = graph_neighbours(graph, 1, &count);
    const uint32_t expected[] = {0, 2, 3};
    ck_assert_uint_eq(count, 3);
    ck_assert_mem_eq(neighbours, expected, sizeof expected);
    graph_destroy(&graph);
}
END_TEST

START_TEST(distance_is_the_straight_line)
{
    graph_t *graph = map_of(TRIANGLE_AND_LINE);
    ck_assert_double_eq(graph_distance(graph, 0, 2), 13);
    graph_destroy(&graph);
}
END_TEST

START_TEST(nearest_of_equals_is_the_lowest_number)
{
    graph_t *graph = map_of(TRIANGLE_AND_LINE);
    ck_assert_int_eq(graph_nearest(graph, (vec3_t){15, 1, 0}), 3);
    ck_assert_int_eq(graph_nearest(graph, (vec3_t){15.1, 1, 0}), 4);
    ck_assert(graph_has(graph, graph_nearest(graph, (vec3_t){NAN, INFINITY, 0})));
    graph_destroy(&graph);
}
END_TEST

START_TEST(grid_finds_its_passable_cells)
{
    graph_t *graph = map_of(GRID);
    ck_assert(graph_is_grid(graph));
    ck_assert(graph_grid_size(graph).width == 3 && graph_grid_size(graph).height == 2);
    waypoint_t found = -1;
    ck_assert(graph_find_cell(graph, 2, 1, &found));
    ck_assert_int_eq(found, waypoint_at(graph, 2, 1, 0));
    ck_assert(!graph_find_cell(graph, 1, 0, &found));
    ck_assert(!graph_find_cell(graph, 3, 0, &found));
    ck_assert(!graph_find_cell(graph, 0, -1, &found));
    graph_destroy(&graph);
}
END_TEST

START_TEST(mesh_has_no_cells)
{
    graph_t *graph = map_of(TRIANGLE_AND_LINE);
    waypoint_t found = -1;
    ck_assert(!graph_is_grid(graph) && !graph_find_cell(graph, 0, 0, &found));
    graph_destroy(&graph);
}
END_TEST

START_TEST(destroying_clears_the_pointer_and_may_be_repeated)
{
    graph_t *graph = map_of(GRID);
    graph_destroy(&graph);
    ck_assert_ptr_null(graph);
    graph_destroy(&graph);
}
END_TEST

UNIT_TESTS(graph_has_only_its_own_numbers, edges_and_components_hold_in_both_directions,
           neighbours_rise_without_repeats, distance_is_the_straight_line, nearest_of_equals_is_the_lowest_number,
           grid_finds_its_passable_cells, mesh_has_no_cells, destroying_clears_the_pointer_and_may_be_repeated)
