#include "fixture.h"

#define TWO_BY_TWO "type octile\nheight 2\nwidth 2\nmap\n"

START_TEST(open_grid_joins_eight_neighbours)
{
    enum { W = 4, H = 3 };
    assert_counts("type octile\nheight 3\nwidth 4\nmap\n....\n....\n....\n", (size_t)W * H,
                  (W - 1) * H + W * (H - 1) + 2 * (W - 1) * (H - 1), 1);
}
END_TEST

START_TEST(cell_lies_at_its_column_and_row)
{
    graph_t *graph = map_of("type octile\nheight 2\nwidth 3\nmap\n@@.\n@@.\n");
    ck_assert_int_eq(waypoint_at(graph, 2, 0, 0), 0);
    ck_assert_int_eq(waypoint_at(graph, 2, 1, 0), 1);
    graph_destroy(&graph);
}
END_TEST

START_TEST(diagonal_cuts_no_corner)
{
    assert_counts(TWO_BY_TWO "@.\n..\n", 3, 2, 1);
    assert_counts(TWO_BY_TWO ".@\n..\n", 3, 2, 1);
    assert_counts(TWO_BY_TWO "..\n@.\n", 3, 2, 1);
    assert_counts(TWO_BY_TWO "..\n.@\n", 3, 2, 1);
}
END_TEST

START_TEST(ground_and_swamp_are_land_and_trees_are_blocked)
{
    assert_counts("height 1\nwidth 7\nmap\n.GS@OTT\n", 3, 2, 1);
}
END_TEST

START_TEST(water_joins_water_and_no_land)
{
    assert_counts("height 1\nwidth 5\nmap\n.WwS.\n", 5, 2, 3);
    assert_counts(TWO_BY_TWO "WW\nWW\n", 4, 6, 1);
}
END_TEST

START_TEST(diagonal_crosses_no_shore)
{
    assert_counts(TWO_BY_TWO "W.\n..\n", 4, 2, 2);
    assert_counts(TWO_BY_TWO "WW\n.W\n", 4, 2, 2);
}
END_TEST

START_TEST(water_is_numbered_after_land_and_is_never_the_nearest)
{
    graph_t *graph = map_of(TWO_BY_TWO "WW\n..\n");
    for (int64_t cell = 0; cell < 4; cell++) {
        waypoint_t found = 0;
        ck_assert(graph_find_cell(graph, cell % 2, cell / 2, &found));
        ck_assert_int_eq(found, (cell + 2) % 4);
        ck_assert_int_eq(graph_is_water(graph, found), cell < 2);
    }
    ck_assert_int_eq(graph_nearest(graph, (vec3_t){1, 0, 0}), 1);
    graph_destroy(&graph);
}
END_TEST

START_TEST(enclosed_cell_is_a_component_of_its_own)
{
    assert_counts("height 1\nwidth 4\nmap\n..@.\n", 3, 1, 2);
}
END_TEST

START_TEST(header_may_have_any_order_and_letter_case)
{
    assert_counts("# drawn by Ana\n\nWIDTH\t4\nType Octile\nHeight 1\nMAP\n\n.gst\n\n# end", 3, 2, 1);
}
END_TEST

START_TEST(bad_header_is_refused_with_its_line)
{
    assert_refused("type hex\n", "m:1: the type must be \"octile\", not \"hex\"");
    assert_refused("type octile\nheigth 2\n", "m:2: expected type, height, width or map, not \"heigth\"");
    assert_refused("type octile\nheight 2\nmap\n", "m:3: the width must come before \"map\"");
    assert_refused("height 2\nheight 3\n", "m:2: the height is given twice");
    assert_refused("height 2 3\n", "m:1: expected the end of the line, not \"3\"");
    assert_refused("height 2\nwidth 2\n", "m:2: the file ends before the line \"map\"");
}
END_TEST

START_TEST(side_beyond_the_limits_is_refused)
{
    assert_refused("height\n", "m:1: the height must be a whole number");
    assert_refused("height 0\n", "m:1: the height must be a whole number");
    assert_refused("height -1\n", "m:1: the height must be a whole number");
    assert_refused("width 8193\n", "m:1: the width must be a whole number from 1 to the limit of 8192");
    assert_refused("width 99999999999999999999\n", "m:1: the width must be a whole number");
}
END_TEST

START_TEST(rows_must_fit_the_header)
{
    assert_refused(TWO_BY_TWO "..\n.\n", "m:6: the width is 2, but this row's is 1");
    assert_refused(TWO_BY_TWO "...\n..\n", "m:5: the width is 2, but this row's is 3");
    assert_refused(TWO_BY_TWO ".. .\n..\n", "m:5: expected the end of the line");
    assert_refused(TWO_BY_TWO "..\n", "m:5: the file ends after 1 of 2 rows");
    assert_refused(TWO_BY_TWO "..\n..\n..\n", "m:7: more rows than the height of 2");
}
END_TEST

START_TEST(unknown_terrain_is_refused)
{
    assert_refused(TWO_BY_TWO "..\n.x\n", "m:6: unknown terrain at \"x\"");
    assert_refused(TWO_BY_TWO "#.\n..\n", "m:5: unknown terrain at \"#.\"");
}
END_TEST

START_TEST(grid_without_edges_is_refused)
{
    assert_refused(TWO_BY_TWO ".@\n@.\n", "m:6: the map has no edges");
}
END_TEST

START_TEST(too_many_passable_cells_are_refused)
{
    buffer_t text = {0};
    buffer_add(&text, "height 8192\nwidth 8000\nmap\n");
    for (int row = 0; row <= MAP_MAX_WAYPOINTS / 8000; row++) {
        append_repeated(&text, ".", 8000);
        buffer_add(&text, "\n");
    }
    assert_refused(buffer_text(&text), "m:254: more than the limit of 2000000 passable cells");
    buffer_release(&text);
}
END_TEST

UNIT_TESTS(open_grid_joins_eight_neighbours, cell_lies_at_its_column_and_row, diagonal_cuts_no_corner,
           ground_and_swamp_are_land_and_trees_are_blocked, water_joins_water_and_no_land, diagonal_crosses_no_shore,
           water_is_numbered_after_land_and_is_never_the_nearest, enclosed_cell_is_a_component_of_its_own,
           header_may_have_any_order_and_letter_case, bad_header_is_refused_with_its_line,
           side_beyond_the_limits_is_refused, rows_must_fit_the_header, unknown_terrain_is_refused,
           grid_without_edges_is_refused, too_many_passable_cells_are_refused)
