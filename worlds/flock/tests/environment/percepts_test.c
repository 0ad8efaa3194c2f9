#include "environment/flock.h"
#include "tests/fixture.h"

/* The first looks north across the floor's edge. The others are as their comments say, seen from there. */
static rehearsal_t *surrounded(void)
{
    const stance_t stances[] = {
        {{5, 9.5}, 90, 0},  {{5, 1}, 0, 0}, /* 1 ahead */
        {{4.4, 0.3}, 0, 0},                 /* 0.5 away, to the left */
        {{6.2, 9.6}, 0, 0},                 /* 0.7 away, far to the right */
        {{5, 8.9}, 0, 0},                   /* 0.1 behind */
    };
    return fixture_new(NULL, "settings.sight=1.1", stances, 5);
}

static const flock_outlook_t *outlook_after(rehearsal_t *run, const char *event)
{
    rehearsal_apply(run, event);
    return flock_sense(fixture_flock(run), &run->arena, 0);
}

START_TEST(neighbours_come_nearest_first_by_rim_and_with_left_positive)
{
    rehearsal_t *run = surrounded();
    flock_steer(fixture_flock(run), 0, (flock_steering_t){-70, 0.5}); /* which does not turn its eyes */
    const flock_outlook_t *outlook = flock_sense(fixture_flock(run), &run->arena, 0);
    const flock_neighbour_t expected[] = {
        {0.5, atan(0.6 / 0.8) * 180 / M_PI}, {hypot(1.2, 0.1) - 0.5, -atan(1.2 / 0.1) * 180 / M_PI}, {1, 0}};
    ck_assert_uint_eq(outlook->neighbours.count, 3);
    for (size_t i = 0; i < 3; i++) {
        ck_assert_double_eq_tol(outlook->neighbours.items[i].distance, expected[i].distance, 1e-9);
        ck_assert_double_eq_tol(outlook->neighbours.items[i].angle, expected[i].angle, 1e-9);
    }
    ck_assert(outlook->turn == -70 && outlook->pace == 0.5);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(nothing_beyond_sight_or_vision_is_told)
{
    rehearsal_t *run = surrounded();
    ck_assert_uint_eq(outlook_after(run, "{set: {settings.vision: 360}}")->neighbours.count, 4);
    ck_assert_uint_eq(outlook_after(run, "{set: {settings.vision: 74}}")->neighbours.count, 2);
    ck_assert_uint_eq(outlook_after(run, "{set: {settings.vision: 73}}")->neighbours.count, 1);
    ck_assert_uint_eq(outlook_after(run, "{set: {settings.sight: 0.99}}")->neighbours.count, 0);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(the_cap_keeps_the_nearest)
{
    rehearsal_t *run = surrounded();
    const flock_outlook_t *outlook = outlook_after(run, "{set: {settings.max_neighbours: 1}}");
    ck_assert_uint_eq(outlook->neighbours.count, 1);
    ck_assert_double_eq_tol(outlook->neighbours.items[0].distance, 0.5, 1e-9);
    ck_assert_uint_eq(outlook_after(run, "{set: {settings.max_neighbours: 0}}")->neighbours.count, 0);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(of_two_equally_near_the_one_on_the_right_comes_first_whatever_its_name)
{
    for (int side = -1; side <= 1; side += 2) {
        stance_t stances[] = {{{5, 5}, 0, 0}, {{5.5, 5 + side * 0.5}, 0, 0}, {{5.5, 5 - side * 0.5}, 0, 0}};
        rehearsal_t *run = fixture_new(NULL, NULL, stances, 3);
        ck_assert_double_eq(flock_sense(fixture_flock(run), &run->arena, 0)->neighbours.items[0].angle, -45);
        rehearsal_destroy(&run);
    }
}
END_TEST

START_TEST(a_walker_learns_how_fast_it_really_went)
{
    rehearsal_t *run = fixture_new(NULL, NULL, (stance_t[]){{{1, 1}, 0, 1}, {{1.63, 1}, 0, 0}}, 2);
    const double expected[] = {1, 0.3, 0};
    for (size_t i = 0; i < 3; i++) {
        rehearsal_run(run, 1);
        ck_assert_double_eq_tol(flock_sense(fixture_flock(run), &run->arena, 0)->speed, expected[i], 1e-4);
    }
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(neighbours_come_nearest_first_by_rim_and_with_left_positive, nothing_beyond_sight_or_vision_is_told,
           the_cap_keeps_the_nearest, of_two_equally_near_the_one_on_the_right_comes_first_whatever_its_name,
           a_walker_learns_how_fast_it_really_went)
