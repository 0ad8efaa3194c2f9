#include "tests/fixture.h"

enum { MOST = 60 };

static double gap_between(const vec2_t *places, const double *radii, size_t a, size_t b, double side)
{
    return hypot(remainder(places[a].x - places[b].x, side), remainder(places[a].y - places[b].y, side)) - radii[a] -
           radii[b];
}

static bool finds_what_all_pairs_find(torus_t *torus, const vec2_t *places, const double *radii, size_t count,
                                      double reach)
{
    size_t overlaps = 0;
    for (size_t a = 0; a < count; a++) {
        int found[MOST] = {0};
        nearby_list_t near = torus_near(torus, a, reach);
        for (size_t i = 0; i < near.count; i++) {
            found[near.items[i].disc]++;
        }
        for (size_t b = 0; b < count; b++) {
            double gap = gap_between(places, radii, a, b, torus_side(torus));
            overlaps += a < b && gap < 0;
            if (found[b] != (a != b && gap < reach)) {
                return false;
            }
        }
    }
    return torus_overlaps(torus) == overlaps;
}

START_TEST(the_grid_finds_each_neighbour_once_however_discs_have_moved)
{
    random_t random = {.key = 1};
    for (int trial = 0; trial < 200; trial++) {
        size_t count = 1 + random_below(&random, MOST);
        double side = random_between(&random, 2, 12);
        vec2_t places[MOST] = {0};
        double radii[MOST] = {0};
        torus_t *torus = torus_new(side, places, radii, count, 0.5);
        for (size_t i = 0; i < 3 * count; i++) {
            radii[i % count] = random_between(&random, 0.1, 0.5);
            torus_put(torus, i % count, (vec2_t){random_between(&random, -30, 30), random_between(&random, -30, 30)});
        }
        ck_assert(finds_what_all_pairs_find(torus, places, radii, count, random_between(&random, 0, side / 2)));
        torus_destroy(&torus);
    }
}
END_TEST

START_TEST(a_place_is_wrapped_to_below_the_side)
{
    vec2_t place;
    torus_t *torus = torus_new(10, &place, &(double){1}, 1, 1);
    torus_put(torus, 0, (vec2_t){-2.5, 23});
    ck_assert(place.x == 7.5 && place.y == 3);
    torus_put(torus, 0, (vec2_t){-1e-20, 10});
    ck_assert(place.x == 0 && place.y == 0);
    torus_destroy(&torus);
}
END_TEST

START_TEST(a_sweep_ends_at_the_first_contact_even_across_an_edge)
{
    vec2_t places[3];
    torus_t *torus = torus_new(20, places, (double[]){0.2, 0.3, 0.3}, 3, 0.3);
    torus_put(torus, 0, (vec2_t){19, 5});
    torus_put(torus, 1, (vec2_t){3, 5});
    torus_put(torus, 2, (vec2_t){1, 5.3}); /* at contact the centres make a 3-4-5 triangle */
    ck_assert_double_eq_tol(torus_sweep(torus, 0, (vec2_t){1, 0}, 8), 2 - 0.4, 1e-5);
    ck_assert_double_eq(torus_sweep(torus, 0, (vec2_t){1, 0}, 1.5), 1.5);
    ck_assert_double_eq(torus_sweep(torus, 0, (vec2_t){-1, 0}, 8), 8);
    torus_put(torus, 2, (vec2_t){1, 5.501});
    ck_assert_double_eq_tol(torus_sweep(torus, 0, (vec2_t){1, 0}, 8), 4 - 0.5, 1e-5);
    torus_destroy(&torus);
}
END_TEST

UNIT_TESTS(the_grid_finds_each_neighbour_once_however_discs_have_moved, a_place_is_wrapped_to_below_the_side,
           a_sweep_ends_at_the_first_contact_even_across_an_edge)
