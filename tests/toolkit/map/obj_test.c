#include "fixture.h"

#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"

START_TEST(face_is_a_closed_loop)
{
    assert_counts(SQUARE "f 1 2 3 4\n", 4, 4, 1);
}
END_TEST

START_TEST(line_is_an_open_polyline)
{
    assert_counts(SQUARE "l 1 2 3 4\n", 4, 3, 1);
}
END_TEST

START_TEST(face_of_two_vertices_is_one_edge)
{
    assert_counts(SQUARE "f 1 2\n", 2, 1, 1);
}
END_TEST

START_TEST(edge_of_two_faces_counts_once)
{
    assert_counts(SQUARE "f 1 2 3\nf 1 3 4\n", 4, 5, 1);
}
END_TEST

START_TEST(vertices_with_equal_coordinates_are_one_waypoint)
{
    assert_counts("v 0 0 0\nv 1 0 0\nv 1.0 -0 0e5\nv 2 0 0\nl 1 2\nl 3 4\n", 3, 2, 1);
    assert_counts("v 0 0 0\nv 1 0 0\nv 1.000000001 0 0\nv 2 0 0\nl 1 2\nl 3 4\n", 4, 2, 2);
}
END_TEST

START_TEST(vertex_without_an_edge_is_no_waypoint)
{
    assert_counts(SQUARE "l 2 3\np 1\nl 4 4\n", 2, 1, 1);
}
END_TEST

START_TEST(waypoints_keep_the_order_of_the_file)
{
    graph_t *graph = map_of("v 9 9 9\nv 5 0 0\nv 3 0 0\nv 5 0 0\nv 4 0 0\nl 5 4 3\n");
    ck_assert_int_eq(waypoint_at(graph, 5, 0, 0), 0);
    ck_assert_int_eq(waypoint_at(graph, 3, 0, 0), 1);
    ck_assert_int_eq(waypoint_at(graph, 4, 0, 0), 2);
    graph_destroy(&graph);
}
END_TEST

START_TEST(index_may_carry_texture_and_normal)
{
    assert_counts(SQUARE "f 1/7 2//8 3/-1/9 4/5/\n", 4, 4, 1);
}
END_TEST

START_TEST(negative_index_counts_back_from_the_latest_vertex)
{
    graph_t *graph = map_of("v 0 0 0\nv 1 0 0\nl -1 -2\nv 2 0 0\nl -1 -3\n");
    ck_assert(graph_adjacent(graph, 0, 1) && graph_adjacent(graph, 0, 2) && !graph_adjacent(graph, 1, 2));
    graph_destroy(&graph);
}
END_TEST

START_TEST(face_may_come_before_its_vertices)
{
    assert_counts("f 1 2 3 4\n" SQUARE, 4, 4, 1);
}
END_TEST

START_TEST(weights_and_colours_do_not_move_a_vertex)
{
    graph_t *graph = map_of("v 1 2 3 0.5\nv +4. -.5 6E1 0.1 0.2 0.3\nl 1 2\n");
    ck_assert_int_eq(waypoint_at(graph, 1, 2, 3), 0);
    ck_assert_int_eq(waypoint_at(graph, 4, -0.5, 60), 1);
    graph_destroy(&graph);
}
END_TEST

START_TEST(other_records_are_skipped)
{
    assert_counts("mtllib a b.mtl\no x\nvt 0 1\nvn nan 0 1\nvp 1\nlod 3\n" SQUARE "g\nusemtl v\ns off\nl 1 2\n", 2, 1,
                  1);
}
END_TEST

START_TEST(keywords_may_be_capitals)
{
    assert_counts("V 0 0 0\nVN 5 5 5\nV 1 0 0\nV 0 1 0\nF 1 2 3\nL 1 2\n", 3, 3, 1);
}
END_TEST

START_TEST(keyword_without_its_space_is_refused)
{
    assert_refused("v 0 0 0\nv-1 0 0\n", "m:2: \"v-1\" needs a space after its \"v\"");
}
END_TEST

START_TEST(bad_index_is_refused_with_its_line)
{
    assert_refused(SQUARE "l 0 1\n", "m:5: there is no vertex 0");
    assert_refused(SQUARE "l 1 2\nl 1 5\nl 1 6\n", "m:6: there is no vertex 5; the file has 4");
    assert_refused(SQUARE "l 1 -5\n", "m:5: there is no vertex \"-5\"");
    assert_refused(SQUARE "l 1 4294967298\n", "m:5: there is no vertex \"4294967298\"");
    assert_refused(SQUARE "l 1 -99999999999999999999\n", "m:5: there is no vertex");
    assert_refused(SQUARE "l 1 2.0\n", "m:5: \"2.0\" is not a vertex index");
    assert_refused(SQUARE "l 1 2/x\n", "m:5: \"2/x\" is not a vertex index");
    assert_refused(SQUARE "l 1 2/1/1/1\n", "m:5: \"2/1/1/1\" is not a vertex index");
    assert_refused(SQUARE "l 1 /2\n", "m:5: \"/2\" is not a vertex index");
}
END_TEST

START_TEST(bad_number_is_refused_with_its_line)
{
    assert_refused("\nv 0 0 nan\n", "m:2: \"nan\" is not a finite number");
    assert_refused("v inf 0 0\n", "m:1: \"inf\" is not a finite number");
    assert_refused("v 1e999 0 0\n", "m:1: \"1e999\" is not a finite number");
    assert_refused("v 0 0 1.#INF\n", "m:1: \"1.#INF\" is not a finite number");
    assert_refused("v 0 0 0 red\n", "m:1: \"red\" is not a finite number");
    assert_refused("v 1,5 0 0\n", "m:1: \"1,5\" is not a finite number (write decimals with a point");
}
END_TEST

START_TEST(short_record_is_refused)
{
    assert_refused("v 1 2\n3\n", "m:1: a vertex needs three coordinates");
    assert_refused(SQUARE "f 1\n", "m:5: a face needs at least two vertices");
    assert_refused(SQUARE "l", "m:5: a line needs at least two vertices");
}
END_TEST

START_TEST(map_without_edges_is_refused)
{
    assert_refused("", "m:1: the map has no edges");
    assert_refused(SQUARE, "m:4: the map has no edges");
    assert_refused("v 0 0 0\nv 0 0 0\nl 1 2\n", "m:3: the map has no edges");
}
END_TEST

START_TEST(every_edge_has_a_length)
{
    assert_counts("v 0 0 0\nv 1e-200 0 0\nv 1 0 0\nl 1 2 3\n", 2, 1, 1);
}
END_TEST

START_TEST(coordinate_beyond_the_limit_is_refused)
{
    assert_counts("v 1e9 0 0\nv -1e9 0 0\nl 1 2\n", 2, 1, 1);
    assert_refused("v 0 -1000000001 0\n", "m:1: the coordinate \"-1000000001\" is beyond the limit");
}
END_TEST

START_TEST(too_many_vertices_are_refused)
{
    buffer_t text = {0};
    append_repeated(&text, "v 0 0 0\n", MAP_MAX_WAYPOINTS + 1);
    assert_refused(buffer_text(&text), "m:2000001: more than the limit of 2000000 vertices");
    buffer_release(&text);
}
END_TEST

START_TEST(too_many_edges_are_refused)
{
    buffer_t text = {0};
    buffer_add(&text, SQUARE "l 1");
    append_repeated(&text, " 2", MAP_MAX_EDGES + 1);
    assert_refused(buffer_text(&text), "m:5: more than the limit of 8000000 edges");
    buffer_release(&text);
}
END_TEST

UNIT_TESTS(face_is_a_closed_loop, line_is_an_open_polyline, face_of_two_vertices_is_one_edge,
           edge_of_two_faces_counts_once, vertices_with_equal_coordinates_are_one_waypoint,
           vertex_without_an_edge_is_no_waypoint, waypoints_keep_the_order_of_the_file,
           index_may_carry_texture_and_normal, negative_index_counts_back_from_the_latest_vertex,
           face_may_come_before_its_vertices, weights_and_colours_do_not_move_a_vertex, other_records_are_skipped,
           keywords_may_be_capitals, keyword_without_its_space_is_refused, bad_index_is_refused_with_its_line,
           bad_number_is_refused_with_its_line, short_record_is_refused, map_without_edges_is_refused,
           every_edge_has_a_length, coordinate_beyond_the_limit_is_refused, too_many_vertices_are_refused,
           too_many_edges_are_refused)
