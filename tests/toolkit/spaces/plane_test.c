#include "support/unit.h"

#include <muster/random.h>
#include <muster/toolkit/plane.h>

enum { OCCUPANTS = 400 };

static problem_t problem;
static arena_t arena;

static void stir(plane_t *plane, random_t *random, int moves)
{
    plane_options_t options = plane_options(plane);
    for (int move = 0; move < moves; move++) {
        size_t occupant = random_below(random, OCCUPANTS);
        vec2_t at = {options.width * random_unit(random), options.height * random_unit(random)};
        if (move % 4 == 3) {
            plane_remove(plane, occupant);
        } else {
            plane_place(plane, occupant, options.is_torus ? vec2_scale(at, -3) : at, &problem);
        }
    }
}

static vec2_t true_offset(plane_options_t plane, vec2_t from, vec2_t to)
{
    vec2_t offset = vec2_sub(to, from);
    return plane.is_torus ? (vec2_t){remainder(offset.x, plane.width), remainder(offset.y, plane.height)} : offset;
}

static bool finds_what_all_pairs_find(const plane_t *plane, size_t occupant, double radius)
{
    int found[OCCUPANTS] = {0};
    vec2_t centre = plane_position(plane, occupant);
    plane_neighbours_t near = plane_neighbours(plane, occupant, radius, &arena);
    bool is_right = true;
    for (size_t i = 0; i < near.count; i++) {
        vec2_t at = plane_position(plane, near.items[i].occupant);
        found[near.items[i].occupant]++;
        is_right &= vec2_distance(near.items[i].offset, true_offset(plane_options(plane), centre, at)) < 1e-12;
        is_right &= vec2_distance(near.items[i].offset, plane_offset(plane, centre, at)) == 0;
    }
    for (size_t other = 0; other < OCCUPANTS; other++) {
        vec2_t offset = true_offset(plane_options(plane), centre, plane_position(plane, other));
        is_right &= found[other] == (other != occupant && plane_has(plane, other) && vec2_length(offset) <= radius);
    }
    return is_right;
}

START_TEST(a_search_finds_each_neighbour_once_however_they_have_moved)
{
    random_t random = {.key = 1};
    for (int trial = 0; trial < 200; trial++) {
        plane_options_t options = {random_between(&random, 2, 12), random_between(&random, 2, 12), trial % 2,
                                   trial % 10 < 2 ? 0 : random_between(&random, 0.3, 6)};
        plane_t *plane = plane_new(options, &problem);
        stir(plane, &random, 3000);
        occupants_t all = plane_everyone(plane, &arena);
        ck_assert(all.count > 256 && all.count == plane_population(plane));
        for (size_t i = 0; i < 20; i++) {
            ck_assert(finds_what_all_pairs_find(plane, all.items[i], i ? random_between(&random, 0, 7) : INFINITY));
        }
        plane_destroy(&plane);
        arena_release(&arena);
    }
}
END_TEST

START_TEST(a_neighbour_at_exactly_the_radius_is_found_even_on_the_edge_of_a_bucket_or_the_plane)
{
    for (int is_torus = 0; is_torus < 2; is_torus++) {
        plane_t *plane = plane_new((plane_options_t){10, 10, is_torus, 1}, &problem);
        for (size_t i = 0; i < 100; i++) {
            plane_place(plane, i, (vec2_t){(double)(i % 10 + 1), floor((double)i / 10) + 1}, &problem);
        }
        ck_assert_uint_eq(plane_neighbours(plane, 44, 2, &arena).count, 12);
        ck_assert_uint_eq(plane_neighbours(plane, 99, 1, &arena).count, is_torus ? 4 : 2);
        plane_neighbour_t found[2] = {{0}, {777}};
        ck_assert_uint_eq(plane_search(plane, (vec2_t){5, 5}, 1, SPACE_NOBODY, found, 1), 5);
        ck_assert_uint_eq(found[1].occupant, 777);
        ck_assert_uint_eq(plane_search(plane, (vec2_t){13, 5}, 3, SPACE_NOBODY, NULL, 0), is_torus ? 29 : 1);
        ck_assert_uint_eq(plane_search(plane, (vec2_t){NAN, 5}, 3, SPACE_NOBODY, NULL, 0), 0);
        ck_assert_uint_eq(plane_neighbours(plane, 44, NAN, &arena).count, 0);
        plane_destroy(&plane);
    }
    arena_release(&arena);
}
END_TEST

START_TEST(a_torus_wraps_a_position_and_a_bounded_plane_refuses_it)
{
    plane_t *torus = plane_new((plane_options_t){10, 10, .is_torus = true}, &problem);
    plane_place(torus, 0, (vec2_t){-2.5, 23}, &problem);
    ck_assert(plane_position(torus, 0).x == 7.5 && plane_position(torus, 0).y == 3);
    plane_place(torus, 0, (vec2_t){-1e-20, 10}, &problem);
    ck_assert(plane_position(torus, 0).x == 0 && plane_position(torus, 0).y == 0);
    ck_assert(!plane_place(torus, 0, (vec2_t){INFINITY, 1}, &problem));
    ck_assert(!plane_place(torus, SPACE_NOBODY, (vec2_t){1, 1}, &problem));
    plane_t *field = plane_new((plane_options_t){10, 5, .bucket_size = 1e-300}, &problem);
    ck_assert(plane_save(field).columns * plane_save(field).rows <= PLANE_MAX_BUCKETS);
    ck_assert(!plane_place(field, 0, (vec2_t){3, 5.5}, &problem) && !plane_has(field, 0));
    ck_assert_str_eq(problem.text, "(3, 5.5) is off the plane, which is 10 by 5");
    ck_assert_ptr_null(plane_new((plane_options_t){0, 5}, &problem));
    assert_contains(problem.text, "cannot be 0 by 5");
    ck_assert_ptr_null(plane_new((plane_options_t){5, 5, .bucket_size = NAN}, &problem));
    plane_destroy(&torus);
    plane_destroy(&field);
}
END_TEST

/* It would time out if a move took longer in a crowd. */
START_TEST(a_million_at_one_point_move_one_by_one_and_keep_their_order)
{
    enum { MANY = 1000000 };
    plane_t *plane = plane_new((plane_options_t){10, 10}, &problem);
    for (size_t i = 0; i < MANY; i++) {
        plane_place(plane, i, (vec2_t){1, 1}, &problem);
    }
    for (size_t i = 0; i < MANY; i++) {
        plane_place(plane, i, i % 250000 ? (vec2_t){9, 9} : (vec2_t){1, 1}, &problem);
    }
    plane_neighbours_t left = plane_neighbours(plane, 0, 1, &arena);
    ck_assert_uint_eq(left.count, 3);
    ck_assert(left.items[0].occupant == 750000 && left.items[1].occupant == 500000);
    plane_destroy(&plane);
    arena_release(&arena);
}
END_TEST

START_TEST(a_loaded_plane_goes_on_as_the_saved_one_does_whatever_its_own_buckets)
{
    random_t random = {.key = 2};
    for (size_t trial = 0; trial < 40; trial++) {
        plane_t *plane = plane_new((plane_options_t){20, 10, true, 1 + (double)(trial % 8)}, &problem);
        plane_t *twin = plane_new((plane_options_t){20, 10, true}, &problem);
        stir(twin, &random, 100);
        stir(plane, &random, 2000);
        muster_saved_plane_t saved = plane_save(plane);
        ck_assert_msg(plane_load(twin, &saved, &problem), "%s", problem.text);
        for (size_t round = 0; round < 50; round++) {
            plane_neighbours_t a = plane_neighbours(plane, round, 4, &arena);
            plane_neighbours_t b = plane_neighbours(twin, round, 4, &arena);
            ck_assert(a.count == b.count && (!a.count || memcmp(a.items, b.items, a.count * sizeof *a.items) == 0));
            saved = plane_save(plane);
            ck_assert(memcmp(saved.slots.items, plane_save(twin).slots.items, saved.slots.count * 8) == 0);
            stir(plane, &(random_t){.key = round}, 20);
            stir(twin, &(random_t){.key = round}, 20);
        }
        plane_destroy(&plane);
        plane_destroy(&twin);
        arena_release(&arena);
    }
}
END_TEST

START_TEST(a_state_that_no_moves_could_reach_is_refused)
{
    const struct {
        int64_t columns;
        double x;
        int64_t slot;
        size_t slot_count;
        const char *error;
    } cases[] = {
        {2, 1, 1, 2, NULL},
        {0, 1, 1, 2, "buckets, not 0 by 2"},
        {INT64_MAX, 1, 1, 2, "from 1 to 4194304 buckets"},
        {2, 1, 1, 1, "2 positions, but 1 slots"},
        {2, 10, 0, 2, "occupant 1: (10, 1) is off the plane"},
        {2, -1e300, -1, 2, "is off the plane"},
        {2, 1, 0, 2, "occupant 1 cannot have slot 0"},
        {2, 1, 2, 2, "occupant 1 cannot have slot 2"},
        {2, 1, -2, 2, "occupant 1 cannot have slot -2"},
        {2, 1, INT64_MAX, 2, "occupant 1 cannot have slot"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        plane_t *plane = plane_new((plane_options_t){10, 10, .is_torus = true}, &problem);
        muster_saved_plane_t saved = {cases[i].columns,
                                      2,
                                      {(vec2_t[]){{1, 1}, {cases[i].x, 1}}, 2},
                                      {(int64_t[]){0, cases[i].slot}, cases[i].slot_count}};
        ck_assert_int_eq(plane_load(plane, &saved, &problem), !cases[i].error);
        assert_contains(problem.text, cases[i].error ? cases[i].error : "");
        plane_destroy(&plane);
    }
}
END_TEST

UNIT_TESTS(a_search_finds_each_neighbour_once_however_they_have_moved,
           a_neighbour_at_exactly_the_radius_is_found_even_on_the_edge_of_a_bucket_or_the_plane,
           a_torus_wraps_a_position_and_a_bounded_plane_refuses_it,
           a_million_at_one_point_move_one_by_one_and_keep_their_order,
           a_loaded_plane_goes_on_as_the_saved_one_does_whatever_its_own_buckets,
           a_state_that_no_moves_could_reach_is_refused)
