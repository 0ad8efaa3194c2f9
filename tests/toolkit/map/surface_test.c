#include <muster/toolkit/surface.h>

#include "fixture.h"

#include <string.h>

static surface_t surface_of(const char *text)
{
    surface_t surface = {0};
    problem_t problem = {{0}};
    ck_assert_msg(surface_read(&surface, bytes_of_string(text), "m", &problem), "%s", problem.text);
    return surface;
}

static double flat_area(const surface_t *surface)
{
    double sum = 0;
    for (size_t i = 0; i < surface->triangle_count; i++) {
        vec3_t a = surface->vertices[surface->triangles[i].corners[0]].position;
        vec3_t b = surface->vertices[surface->triangles[i].corners[1]].position;
        vec3_t c = surface->vertices[surface->triangles[i].corners[2]].position;
        sum += fabs((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)) / 2;
    }
    return sum;
}

START_TEST(a_concave_face_is_covered_exactly_from_any_corner)
{
    const char *faces[] = {"1 2 3 4 5 6", "2 3 4 5 6 1", "3 4 5 6 1 2", "6 5 4 3 2 1", "-2 -1 -6 -5 -4 -3"};
    for (size_t i = 0; i < sizeof faces / sizeof *faces; i++) {
        buffer_t text = {0};
        buffer_format(&text, "v 0 0 0\nv 3 0 0\nv 3 1 0\nv 1 1 0\nv 1 3 0\nv 0 3 0\nf %s\n", faces[i]);
        surface_t surface = surface_of(buffer_text(&text));
        ck_assert_double_eq(flat_area(&surface), 5);
        surface_release(&surface);
        buffer_release(&text);
    }
}
END_TEST

START_TEST(a_face_may_come_before_its_vertices_and_lines_are_skipped)
{
    surface_t surface = surface_of("F 1/1 2//1 3/1/1\nv 0 0 0 1 0.5 0\nv 2 0 0 1\nv 0 2 0 7 -1 1\nl 1 2\nf 1 2\n");
    ck_assert_uint_eq(surface.triangle_count, 1);
    ck_assert_double_eq(flat_area(&surface), 2);
    ck_assert_int_eq(surface.vertices[0].colour, 0xff8000);
    ck_assert_int_eq(surface.vertices[1].colour, SURFACE_NO_COLOUR);
    ck_assert_int_eq(surface.vertices[2].colour, 0xff00ff);
    surface_release(&surface);
}
END_TEST

START_TEST(an_error_names_its_line)
{
    const char *cases[][2] = {{"v 0 0 0\nv 1 0 0\nf 1 2 3\n", "m:3: there is no vertex 3"},
                              {"v 0 0 0\nv 1 x 0\nf 1 2 1\n", "m:2: \"x\" is not a finite number"},
                              {"v 0 0 0\nv 1 0 0\nl 1 2\n", "m:3: there is nothing to draw"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        surface_t surface = {0};
        problem_t problem;
        ck_assert(!surface_read(&surface, bytes_of_string(cases[i][0]), "m", &problem));
        ck_assert_msg(strstr(problem.text, cases[i][1]), "%s", problem.text);
        surface_release(&surface);
    }
}
END_TEST

UNIT_TESTS(a_concave_face_is_covered_exactly_from_any_corner, a_face_may_come_before_its_vertices_and_lines_are_skipped,
           an_error_names_its_line)
