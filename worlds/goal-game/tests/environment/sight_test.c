#include "environment/goal_game.h"
#include "tests/fixture.h"

static bool sees(rehearsal_t *run, place_t red, place_t blue, double range)
{
    fixture_body(run, "red-1")->place = red;
    fixture_body(run, "blue-1")->place = blue;
    bool seen = goal_game_in_sight(fixture_game(run), FIXTURE_RED_1, FIXTURE_BLUE_1, range);
    ck_assert(goal_game_in_sight(fixture_game(run), FIXTURE_BLUE_1, FIXTURE_RED_1, range) == seen);
    return seen;
}

START_TEST(sight_ends_at_the_range)
{
    rehearsal_t *run = fixture_new(NULL);
    ck_assert(sees(run, (place_t){0, 0, 0}, (place_t){1, 2, 2}, 12));
    ck_assert(!sees(run, (place_t){0, 0, 0}, (place_t){1, 2, 2.01}, 12));
    rehearsal_destroy(&run);
}
END_TEST

/* Across one square of the yard the way is 20 m, and the line 14.14 m. */
START_TEST(a_way_that_bends_too_much_blocks_sight)
{
    rehearsal_t *run = fixture_new("settings.combat.sight_detour=1.42", NULL);
    ck_assert(sees(run, (place_t){0, 0, 0}, (place_t){6, 6, 0}, 50));
    rehearsal_apply(run, "{set: {settings.combat.sight_detour: 1.41}}");
    ck_assert(!sees(run, (place_t){0, 0, 0}, (place_t){6, 6, 0}, 50));
    rehearsal_destroy(&run);
}
END_TEST

/* The middles of two parallel edges are 10 m apart, and 20 m by any way. */
START_TEST(the_way_counts_from_where_each_stands_on_its_edge)
{
    rehearsal_t *run = fixture_new(NULL);
    ck_assert(!sees(run, (place_t){0, 1, 5}, (place_t){5, 6, 5}, 50));
    ck_assert(sees(run, (place_t){0, 1, 9}, (place_t){6, 5, 1}, 50));
    ck_assert(sees(run, (place_t){0, 1, 4}, (place_t){1, 0, 5}, 50));
    ck_assert(sees(run, (place_t){0, 1, 4}, (place_t){0, 1, 4}, 0));
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(sight_ends_at_the_range, a_way_that_bends_too_much_blocks_sight,
           the_way_counts_from_where_each_stands_on_its_edge)
