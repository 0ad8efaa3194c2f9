#include "toolkit/map/queries.h"

#include "fixture.h"

/* Its waypoints are 0 and 1 in the first row, and 2 to 4 in the second. */
static const char GRID[] = "height 2\nwidth 3\nmap\n.@.\n...\n";

/* `expected` is the error, or each query as "line:from>to ". */
static void assert_reads_as(const char *map, const char *text, const char *expected)
{
    graph_t *graph = map_of(map);
    arena_t arena = {0};
    buffer_t seen = {0};
    problem_t problem;
    queries_t queries;
    graph_t *scaled = queries_read(&arena, bytes_of_string(text), "q", &queries, &problem)
                          ? queries_locate(&queries, graph, &problem)
                          : NULL;
    if (scaled) {
        for (const query_t *query = queries.items; query < queries.items + queries.count; query++) {
            buffer_format(&seen, "%d:%d>%d ", query->line, (int)query->from.waypoint, (int)query->to.waypoint);
        }
        ck_assert_str_eq(buffer_text(&seen), expected);
    } else {
        assert_contains(problem.text, expected);
    }
    buffer_release(&seen);
    arena_release(&arena);
    graph_destroy(&scaled);
    graph_destroy(&graph);
}

START_TEST(query_keeps_its_ends_and_its_line)
{
    assert_reads_as(GRID, "version 1\n0\ta.map\t3\t2\t0\t0\t2\t1\t3\n\n1\ta.map\t3\t2\t2\t0\t1\t1\t2\n",
                    "2:0>4 4:1>3 ");
}
END_TEST

START_TEST(spaces_may_separate_fields_and_stand_in_the_name)
{
    assert_reads_as(GRID, "\xEF\xBB\xBFVersion 1.0\r\n0 my maps/level 2.map 3 2 0 0 2 1 3.00", "2:0>4 ");
}
END_TEST

START_TEST(version_line_may_be_left_out)
{
    assert_reads_as(GRID, "0 a 3 2 0 0 2 1 3\n", "1:0>4 ");
}
END_TEST

START_TEST(other_version_is_refused)
{
    assert_reads_as(GRID, "version 2\n", "q:1: the version must be 1, not \"2\"");
}
END_TEST

START_TEST(blocked_or_outside_cell_is_refused)
{
    assert_reads_as(GRID, "version 1\n0 a 3 2 1 0 2 1 3\n", "q:2: the start (1, 0) is a blocked cell");
    assert_reads_as(GRID, "version 1\n0 a 3 2 0 0 0 2 3\n", "q:2: the goal (0, 2) is outside the map");
    assert_reads_as(GRID, "version 1\n0 a 3 2 -1 0 0 0 3\n", "q:2: the start (-1, 0) is outside the map");
}
END_TEST

START_TEST(map_is_scaled_to_the_size_of_the_queries)
{
    /* Doubled, it has two rows "..@@.." and then two of six cells. */
    assert_reads_as(GRID, "0 a 6 4 4 0 5 3 1\n", "1:2>19 ");
    assert_reads_as(GRID, "0 a 6 4 0 0 3 1 1\n", "q:1: the goal (3, 1) is a blocked cell");
    assert_reads_as(GRID, "0 a 2 1 0 0 2 0 1\n", "q:1: the goal (2, 0) is outside the map");
    assert_reads_as("height 1\nwidth 3\nmap\n@..\n", "0 a 1 1 0 0 0 0 0\n", "q:1: the start (0, 0) is a blocked cell");
}
END_TEST

START_TEST(size_beyond_the_limits_is_refused)
{
    assert_reads_as(GRID, "0 a 0 2 0 0 0 1 1\n", "q:1: the width must be from 1 to the limit of 8192, not 0");
    assert_reads_as(GRID, "0 a 3 8193 0 0 0 1 1\n", "q:1: the height must be from 1 to the limit of 8192, not 8193");
    assert_reads_as(GRID, "0 a 1560 1560 0 0 0 1 1\n",
                    "q:1: scaled to 1560 by 1560, the map has more than the limit of 2000000 passable cells");
}
END_TEST

START_TEST(queries_for_two_sizes_are_refused)
{
    assert_reads_as(GRID, "0 a 3 2 0 0 0 1 1\n0 b 2 3 0 0 0 1 1\n",
                    "q:2: this query is for a map of 2 by 3, but the first is for 3 by 2");
}
END_TEST

START_TEST(missing_or_bad_field_is_refused)
{
    assert_reads_as(GRID, "0 a 3 2 0 0 2 1\n", "q:1: a query needs nine fields");
    assert_reads_as(GRID, "0 a 3 2 0 0.5 2 1 3\n", "q:1: the start y must be a whole number, not \"0.5\"");
    assert_reads_as(GRID, "0 a 3 2 0 0 2 1 far\n", "q:1: the length must be a number, not \"far\"");
}
END_TEST

START_TEST(file_without_queries_is_refused)
{
    assert_reads_as(GRID, "version 1\n", "q:1: the file has no queries");
}
END_TEST

START_TEST(mesh_takes_no_queries)
{
    assert_reads_as("v 0 0 0\nv 1 0 0\nl 1 2\n", "0 a 2 1 0 0 1 0 1\n", "the map is not a Moving AI grid");
}
END_TEST

START_TEST(too_many_queries_are_refused)
{
    buffer_t text = {0};
    append_repeated(&text, "0 a 3 2 0 0 0 0 0\n", QUERIES_MAX_COUNT + 1);
    assert_reads_as(GRID, buffer_text(&text), "q:1000001: more than the limit of 1000000 queries");
    buffer_release(&text);
}
END_TEST

UNIT_TESTS(query_keeps_its_ends_and_its_line, spaces_may_separate_fields_and_stand_in_the_name,
           version_line_may_be_left_out, other_version_is_refused, blocked_or_outside_cell_is_refused,
           map_is_scaled_to_the_size_of_the_queries, size_beyond_the_limits_is_refused,
           queries_for_two_sizes_are_refused, missing_or_bad_field_is_refused, file_without_queries_is_refused,
           mesh_takes_no_queries, too_many_queries_are_refused)
