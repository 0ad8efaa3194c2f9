#include "support/unit.h"

#include <muster/toolkit/grid.h>
#include <stdlib.h>

enum { OCCUPANTS = 40 };

static problem_t problem;
static arena_t arena;

static int64_t apart(int64_t a, int64_t b, int64_t length, bool is_torus)
{
    int64_t direct = llabs(a - b);
    return is_torus && length - direct < direct ? length - direct : direct;
}

static int64_t distance(grid_options_t grid, cell_t a, cell_t b, grid_neighbourhood_t neighbourhood)
{
    int64_t x = apart(a.x, b.x, grid.width, grid.is_torus), y = apart(a.y, b.y, grid.height, grid.is_torus);
    return neighbourhood == GRID_VON_NEUMANN ? x + y : x > y ? x : y;
}

static void stir(grid_t *grid, random_t *random, int moves)
{
    for (int move = 0; move < moves; move++) {
        size_t occupant = random_below(random, OCCUPANTS);
        cell_t cell = grid_random_cell(grid, random);
        if (move % 5 == 0) {
            grid_remove(grid, occupant);
        } else if (move % 5 > 1 || grid_random_empty(grid, random, &cell, &problem)) {
            grid_place(grid, occupant, cell, &problem);
        }
    }
}

static bool neighbours_are_right(const grid_t *grid, size_t occupant, int64_t radius, grid_neighbourhood_t kind)
{
    grid_options_t options = grid_options(grid);
    cell_t centre = grid_cell_of(grid, occupant);
    int found[OCCUPANTS] = {0}, listed[8][8] = {0};
    occupants_t near = grid_neighbours(grid, occupant, radius, kind, &arena);
    for (size_t i = 0; i < near.count; i++) {
        found[near.items[i]]++;
    }
    cells_t cells = grid_cells_around(grid, centre, radius, kind, &arena);
    for (size_t i = 0; i < cells.count; i++) {
        listed[cells.items[i].x][cells.items[i].y]++;
    }
    bool is_right = true;
    for (size_t other = 0; other < OCCUPANTS; other++) {
        is_right &= found[other] == (other != occupant && grid_has(grid, other) &&
                                     distance(options, centre, grid_cell_of(grid, other), kind) <= radius);
    }
    for (int64_t i = 0; i < options.width * options.height; i++) {
        cell_t cell = {i % options.width, i / options.width};
        int64_t away = distance(options, centre, cell, kind);
        is_right &= listed[cell.x][cell.y] == (away > 0 && away <= radius);
    }
    return is_right;
}

START_TEST(a_neighbourhood_has_each_cell_and_occupant_within_its_distance_once)
{
    random_t random = {.key = 1};
    for (int trial = 0; trial < 400; trial++) {
        grid_options_t options = {1 + trial / 2 % 8, 1 + trial / 16 % 8, .is_torus = trial % 2};
        grid_t *grid = grid_new(options, &problem);
        stir(grid, &random, 200);
        occupants_t all = grid_everyone(grid, &arena);
        ck_assert(all.count > 0 && all.count == grid_population(grid));
        for (size_t i = 0; i < all.count; i++) {
            int64_t radius = i == 0 ? INT64_MAX : (int64_t)random_below(&random, 6);
            ck_assert(neighbours_are_right(grid, all.items[i], radius, i % 2 ? GRID_VON_NEUMANN : GRID_MOORE));
        }
        grid_destroy(&grid);
    }
    arena_release(&arena);
}
END_TEST

START_TEST(a_cell_lists_the_latest_arrival_first_and_a_torus_wraps)
{
    grid_t *grid = grid_new((grid_options_t){5, 4, .is_torus = true}, &problem);
    grid_place(grid, 7, (cell_t){4, 1}, &problem);
    grid_place(grid, 2, (cell_t){-1, 9}, &problem);
    grid_place(grid, 9, (cell_t){-11, -3}, &problem);
    grid_place(grid, 7, (cell_t){4, 1}, &problem);
    occupants_t there = grid_occupants(grid, (cell_t){4, 1}, &arena);
    ck_assert_uint_eq(there.count, 3);
    ck_assert_mem_eq(there.items, ((size_t[]){9, 2, 7}), 3 * sizeof(size_t));
    ck_assert_uint_eq(grid_index(grid, (cell_t){INT64_MIN, INT64_MAX}), 3 * 5 + 2);
    ck_assert_int_eq(grid_cell_of(grid, 3).x, -1);
    grid_destroy(&grid);
    arena_release(&arena);
}
END_TEST

START_TEST(a_place_that_is_off_the_grid_or_full_is_refused_and_changes_nothing)
{
    grid_t *grid = grid_new((grid_options_t){2, 1, .capacity = 1}, &problem);
    ck_assert(grid_place(grid, 0, (cell_t){0, 0}, &problem) && grid_place(grid, 1, (cell_t){1, 0}, &problem));
    ck_assert(grid_place(grid, 1, (cell_t){1, 0}, &problem));
    ck_assert(!grid_place(grid, 1, (cell_t){2, 0}, &problem));
    ck_assert_str_eq(problem.text, "cell (2, 0) is off the grid, which is 2 by 1");
    ck_assert(!grid_place(grid, 1, (cell_t){0, 0}, &problem));
    ck_assert_str_eq(problem.text, "cell (0, 0) is full: its capacity is 1");
    ck_assert(!grid_random_empty(grid, &(random_t){0}, &(cell_t){0}, &problem));
    ck_assert_str_eq(problem.text, "none of the grid's 2 cells is empty");
    ck_assert(!grid_place(grid, SPACE_MAX_OCCUPANTS, (cell_t){0, 0}, &problem));
    assert_contains(problem.text, "from 0 to 16777215");
    ck_assert(grid_cell_of(grid, 1).x == 1 && grid_population(grid) == 2 && grid_count(grid, (cell_t){0, -1}) == 0);
    grid_destroy(&grid);
}
END_TEST

START_TEST(sizes_and_layers_have_limits)
{
    const grid_options_t refused[] = {{0, 5}, {5, -1}, {4097, 4096}, {INT64_MAX, INT64_MAX}};
    for (size_t i = 0; i < 4; i++) {
        ck_assert_ptr_null(grid_new(refused[i], &problem));
        assert_contains(problem.text, "a grid has from 1 to 16777216 cells");
    }
    grid_t *grid = grid_new((grid_options_t){3, 3}, &problem);
    ck_assert_ptr_null(grid_add_layer(grid, "tall grass", &problem));
    assert_contains(problem.text, "cannot name a layer");
    for (int i = 0; i < GRID_MAX_LAYERS; i++) {
        ck_assert_ptr_nonnull(grid_add_layer(grid, arena_format(&arena, "l%d", i), &problem));
    }
    ck_assert_ptr_null(grid_add_layer(grid, "l3", &problem));
    assert_contains(problem.text, "has a layer \"l3\" already");
    ck_assert_ptr_null(grid_add_layer(grid, "more", &problem));
    assert_contains(problem.text, "at most 64 layers");
    grid_destroy(&grid);
    arena_release(&arena);
}
END_TEST

START_TEST(a_loaded_grid_goes_on_as_the_saved_one_does)
{
    grid_options_t options = {6, 5, .capacity = 3};
    grid_t *grid = grid_new(options, &problem), *twin = grid_new(options, &problem);
    grid_add_layer(grid, "grass", &problem)[7] = 2.5;
    grid_add_layer(grid, "sugar", &problem)[29] = 4;
    const double *grass = grid_add_layer(twin, "grass", &problem);
    random_t random = {.key = 2};
    stir(twin, &random, 50);
    stir(grid, &random, 500);
    muster_saved_grid_t saved = grid_save(grid);
    ck_assert(grid_load(twin, &saved, &problem));
    ck_assert(grass[7] == 2.5 && grid_layer(twin, "sugar")[29] == 4);
    for (size_t round = 0; round < 200; round++) {
        occupants_t a = grid_neighbours(grid, round % OCCUPANTS, 9, GRID_MOORE, &arena);
        occupants_t b = grid_neighbours(twin, round % OCCUPANTS, 9, GRID_MOORE, &arena);
        ck_assert(a.count == b.count && (a.count == 0 || memcmp(a.items, b.items, a.count * sizeof(size_t)) == 0));
        stir(grid, &(random_t){.key = round}, 4);
        stir(twin, &(random_t){.key = round}, 4);
    }
    grid_destroy(&grid);
    grid_destroy(&twin);
    arena_release(&arena);
}
END_TEST

static void assert_refused(muster_saved_grid_t saved, const char *error)
{
    grid_t *grid = grid_new((grid_options_t){2, 1}, &problem);
    grid_add_layer(grid, "grass", &problem);
    ck_assert(!grid_load(grid, &saved, &problem));
    assert_contains(problem.text, error);
    grid_destroy(&grid);
}

START_TEST(the_state_of_another_grid_is_refused)
{
    double values[2] = {0};
    muster_saved_layer_t layers[] = {{"grass", {values, 2}}, {"grass", {values, 1}}, {"moss", {values, 2}}};
    assert_refused((muster_saved_grid_t){1, 2, .layers = {layers, 1}}, "is 1 by 2, not 2 by 1");
    assert_refused((muster_saved_grid_t){2, 1}, "has 0 layers, not 1");
    assert_refused((muster_saved_grid_t){2, 1, .layers = {layers, 2}}, "has a layer \"grass\" already");
    assert_refused((muster_saved_grid_t){2, 1, .layers = {&layers[1], 1}}, "has 1 values for 2 cells");
    assert_refused((muster_saved_grid_t){2, 1, .layers = {&layers[2], 1}}, "\"moss\" in place of \"grass\"");
}
END_TEST

UNIT_TESTS(a_neighbourhood_has_each_cell_and_occupant_within_its_distance_once,
           a_cell_lists_the_latest_arrival_first_and_a_torus_wraps,
           a_place_that_is_off_the_grid_or_full_is_refused_and_changes_nothing, sizes_and_layers_have_limits,
           a_loaded_grid_goes_on_as_the_saved_one_does, the_state_of_another_grid_is_refused)
