#include "tests/fixture.h"

enum { MOST = 60 };

static double gap_between(const flock_t *flock, size_t a, size_t b)
{
    const vec2_t *places = flock->state.places.items;
    double side = sqrt(flock->settings->area);
    return hypot(remainder(places[a].x - places[b].x, side), remainder(places[a].y - places[b].y, side)) -
           flock->state.radii.items[a] - flock->state.radii.items[b];
}

static bool finds_what_all_pairs_find(const flock_t *flock, size_t walker, double reach)
{
    int found[MOST] = {0};
    nearby_t near;
    floor_search(flock, walker, reach, &near);
    for (size_t i = 0; i < near.count; i++) {
        found[near.items[i].occupant] += floor_is_within(flock, walker, near.items[i], reach);
    }
    nearby_release(&near);
    for (size_t other = 0; other < MOST; other++) {
        if (found[other] != (walker != other && gap_between(flock, walker, other) < reach)) {
            return false;
        }
    }
    return true;
}

START_TEST(each_neighbour_and_overlap_is_found_once_however_walkers_have_moved)
{
    rehearsal_t *run = fixture_shipped("agents.walker.count=60");
    flock_t *flock = fixture_flock(run);
    random_t random = {.key = 1};
    for (int trial = 0; trial < 50; trial++) {
        for (size_t i = 0; i < MOST; i++) {
            floor_put(flock, i, (vec2_t){random_between(&random, -30, 30), random_between(&random, -30, 30)});
        }
        size_t overlaps = 0;
        for (size_t a = 0; a < MOST; a++) {
            ck_assert(finds_what_all_pairs_find(flock, a, random_between(&random, 0, 5)));
            for (size_t b = 0; b < a; b++) {
                overlaps += gap_between(flock, a, b) < 0;
            }
        }
        ck_assert_uint_eq(floor_count_overlaps(flock), overlaps);
    }
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_sweep_ends_at_the_first_contact_even_across_an_edge)
{
    /* At contact, the centres of the first and the last make a 3-4-5 triangle. */
    rehearsal_t *run = fixture_new(NULL, "settings.area=400", (stance_t[]){{{19, 5}}, {{3, 5}}, {{1, 5.3}}}, 3);
    flock_t *flock = fixture_flock(run);
    ck_assert_double_eq_tol(floor_sweep(flock, 0, (vec2_t){1, 0}, 8).length, 2 - 0.4, 1e-5);
    ck_assert(!floor_sweep(flock, 0, (vec2_t){1, 0}, 8).may_overlap);
    ck_assert_double_eq(floor_sweep(flock, 0, (vec2_t){1, 0}, 1.5).length, 1.5);
    ck_assert_double_eq(floor_sweep(flock, 0, (vec2_t){-1, 0}, 8).length, 8);
    floor_put(flock, 2, (vec2_t){1, 5.501});
    ck_assert_double_eq_tol(floor_sweep(flock, 0, (vec2_t){1, 0}, 8).length, 4 - 0.5, 1e-5);
    floor_put(flock, 2, (vec2_t){18.8, 5});
    ck_assert(floor_sweep(flock, 0, (vec2_t){1, 0}, 0.2).may_overlap);
    ck_assert(!floor_sweep(flock, 0, (vec2_t){1, 0}, 0.4).may_overlap);
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(each_neighbour_and_overlap_is_found_once_however_walkers_have_moved,
           a_sweep_ends_at_the_first_contact_even_across_an_edge)
