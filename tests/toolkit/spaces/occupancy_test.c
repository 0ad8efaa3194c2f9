#include "support/unit.h"
#include "toolkit/spaces/occupancy.h"

static problem_t problem;

START_TEST(the_nth_draw_is_the_nth_empty_place_at_every_level_of_the_counts)
{
    enum { PLACES = 600000 };
    const size_t empty[] = {0, 63, 64, 4095, 4096, 262143, 262144, 524289, PLACES - 1};
    occupancy_t places;
    occupancy_init(&places, PLACES, 1);
    for (size_t i = 0; i < PLACES; i++) {
        occupancy_put(&places, i, i);
    }
    random_t random = {.key = 1}, twin = random;
    ck_assert_int_eq(occupancy_random_empty(&places, &random), -1);
    for (size_t i = 0; i < 9; i++) {
        occupancy_remove(&places, empty[i]);
    }
    for (int draw = 0; draw < 200; draw++) {
        ck_assert_int_eq(occupancy_random_empty(&places, &random), empty[random_below(&twin, 9)]);
    }
    occupancy_release(&places);
}
END_TEST

/* It would time out if a move took longer in a crowd. */
START_TEST(a_million_in_one_place_move_one_by_one)
{
    enum { MANY = 1000000 };
    occupancy_t places;
    occupancy_init(&places, 2, 0);
    for (size_t i = 0; i < 2 * (size_t)MANY; i++) {
        occupancy_put(&places, i * 7919 % MANY, i / MANY);
    }
    ck_assert(places.places[0].count == 0 && places.places[1].count == MANY);
    occupancy_release(&places);
}
END_TEST

START_TEST(a_state_that_no_moves_could_reach_is_refused)
{
    const struct {
        int64_t places[3], next[3];
        size_t next_count;
        const char *error;
    } cases[] = {
        {{1, 1, -1}, {-1, 0, -1}, 3, NULL},
        {{1, 1, -1}, {-1, 0, -1}, 2, "\"places\" has 3 occupants, but \"next\" has 2"},
        {{4, 1, -1}, {-1, -1, -1}, 3, "occupant 0 has cell 4, but there are only 4"},
        {{-2, 1, -1}, {-1, -1, -1}, 3, "occupant 0 has cell -2"},
        {{1, 1, -1}, {3, 0, -1}, 3, "occupant 3 cannot follow occupant 0"},
        {{1, 1, -1}, {-5, 0, -1}, 3, "occupant -5 cannot follow"},
        {{1, 2, -1}, {-1, 0, -1}, 3, "occupant 0 cannot follow occupant 1"},
        {{1, -1, -1}, {-1, 2, -1}, 3, "occupant 2 cannot follow occupant 1"},
        {{1, 1, 1}, {-1, 0, 0}, 3, "occupant 0 cannot follow occupant 2"},
        {{1, 1, -1}, {-1, -1, -1}, 3, "the occupants of cell 1 are not in one list"},
        {{1, 1, -1}, {1, 0, -1}, 3, "in a ring"},
        {{1, 2, -1}, {0, -1, -1}, 3, "in a ring"},
        {{1, 1, 1}, {-1, 0, 1}, 3, "cell 1 has more occupants than its capacity of 2"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        occupancy_t places;
        occupancy_init(&places, 4, 2);
        muster_saved_occupants_t saved = {{(int64_t *)cases[i].places, 3},
                                          {(int64_t *)cases[i].next, cases[i].next_count}};
        ck_assert_int_eq(occupancy_load(&places, &saved, "cell", &problem), !cases[i].error);
        assert_contains(problem.text, cases[i].error ? cases[i].error : "");
        occupancy_release(&places);
    }
}
END_TEST

UNIT_TESTS(the_nth_draw_is_the_nth_empty_place_at_every_level_of_the_counts, a_million_in_one_place_move_one_by_one,
           a_state_that_no_moves_could_reach_is_refused)
