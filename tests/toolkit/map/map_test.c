#include "fixture.h"

#include <muster/alloc.h>
#include <stdlib.h>

typedef struct {
    bytes_t mark;
    const char *line_end;
    size_t unit_size;
    size_t low_byte;
} style_t;

static void save_as(const style_t *style, const char *ascii, buffer_t *out)
{
    buffer_assign(out, style->mark);
    for (const char *at = ascii; *at; at++) {
        bytes_t letters = *at == '\n' ? bytes_of_string(style->line_end) : (bytes_t){at, 1};
        for (size_t i = 0; i < letters.size; i++) {
            char unit[2] = {0};
            unit[style->low_byte] = letters.data[i];
            buffer_append(out, unit, style->unit_size);
        }
    }
}

START_TEST(content_tells_the_format_and_the_name_does_not)
{
    problem_t problem;
    graph_t *grid = map_read(bytes_of_string("type octile\nheight 1\nwidth 2\nmap\n..\n"), "a.obj", &problem);
    graph_t *mesh = map_read(bytes_of_string("# type octile\nv 0 0 0\nv 1 0 0\nl 1 2\n"), "a.map", &problem);
    ck_assert(graph_is_grid(grid) && !graph_is_grid(mesh));
    graph_destroy(&grid);
    graph_destroy(&mesh);
}
END_TEST

START_TEST(both_formats_read_alike_however_they_were_saved)
{
    const char *const corners[] = {"v 0 0 0\nv 1 0 0\nv 1 1 0\nl 1 2 3", "type octile\nheight 2\nwidth 2\nmap\n..\n@."};
    const style_t styles[] = {
        {{"", 0}, "\r\n", 1, 0},         {{"", 0}, "\r", 1, 0},         {{"\xEF\xBB\xBF", 3}, " \n\n", 1, 0},
        {{"\xFF\xFE", 2}, "\r\n", 2, 0}, {{"\xFE\xFF", 2}, "\n", 2, 1}, {{"", 0}, "\n", 2, 0}};
    buffer_t saved = {0};
    for (size_t i = 0; i < COUNT_OF(styles) * COUNT_OF(corners); i++) {
        save_as(&styles[i / COUNT_OF(corners)], corners[i % COUNT_OF(corners)], &saved);
        problem_t problem = {0};
        graph_t *graph = map_read(buffer_bytes(&saved), "m", &problem);
        ck_assert_msg(graph, "%s", problem.text);
        ck_assert_uint_eq(graph_edge_count(graph), 2);
        ck_assert_int_eq(waypoint_at(graph, 1, 1, 0), 2);
        graph_destroy(&graph);
    }
    buffer_release(&saved);
}
END_TEST

START_TEST(binary_file_is_refused)
{
    problem_t problem;
    ck_assert_ptr_null(map_read((bytes_t){"glTF\2\0\0\0", 8}, "m", &problem));
    assert_contains(problem.text, "m:1: this is not text");
}
END_TEST

START_TEST(file_beyond_the_limit_is_refused)
{
    char *huge = alloc_zeroed(MAP_MAX_BYTES + 1, 1);
    problem_t problem;
    ck_assert_ptr_null(map_read((bytes_t){huge, MAP_MAX_BYTES + 1}, "m", &problem));
    ck_assert_str_eq(problem.text, "m: larger than the limit of 64 MiB");
    free(huge);
}
END_TEST

UNIT_TESTS(content_tells_the_format_and_the_name_does_not, both_formats_read_alike_however_they_were_saved,
           binary_file_is_refused, file_beyond_the_limit_is_refused)
