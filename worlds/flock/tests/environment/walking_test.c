#include "environment/flock.h"
#include "tests/fixture.h"

START_TEST(steering_counts_from_the_bearing_and_lasts_until_it_is_changed)
{
    rehearsal_t *run = fixture_new(NULL, NULL, &(stance_t){{1, 9.9}, 30, 0}, 1);
    rehearsal_say(
        run, "walker-1",
        "[{performative: request, receiver: environment, subject: steering, content: {turn: 60, pace: 0.5}}]");
    rehearsal_run(run, 10);
    vec3_t at = rehearsal_entity(run, "walker-1")->position;
    ck_assert_double_eq_tol(at.x, 1, 1e-12);
    ck_assert_double_eq_tol(at.y, 0.4, 1e-12);
    ck_assert_double_eq_tol(rehearsal_measure(run, "effective_speed"), 0.5 * 0.5, 1e-12); /* cos 60 is a half */
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_step_longer_than_a_body_stops_at_it_and_does_not_pass_through)
{
    rehearsal_t *run = fixture_new(NULL, "settings.speed=40", (stance_t[]){{{1, 1}, 0, 1}, {{3, 1}, 0, 0}}, 2);
    rehearsal_run(run, 3);
    ck_assert_double_eq_tol(rehearsal_entity(run, "walker-1")->position.x, 2.5, 1e-5);
    ck_assert_double_eq(rehearsal_entity(run, "walker-2")->position.x, 3);
    rehearsal_destroy(&run);
}
END_TEST

/* Three walkers face one spot that each could reach, and only the first to move gets there. */
START_TEST(no_name_wins_a_contested_spot_more_often_than_chance_allows)
{
    enum { CONTESTS = 3000 };
    vec2_t spot = {5, 5};
    stance_t stances[3];
    for (int i = 0; i < 3; i++) {
        stances[i] = (stance_t){vec2_sub(spot, vec2_polar(to_radians(120 * (i - 1)), 1)), 120 * (i - 1), 1};
    }
    rehearsal_t *run = fixture_new(NULL, "settings.speed=10", stances, 3);
    flock_t *flock = fixture_flock(run);
    int wins[3] = {0};
    for (int contest = 0; contest < CONTESTS; contest++) {
        rehearsal_run(run, 1);
        for (size_t i = 0; i < 3; i++) {
            wins[i] += vec2_distance(flock->state.places.items[i], spot) < 1e-9;
            floor_put(flock, i, stances[i].at);
        }
    }
    ck_assert_int_eq(wins[0] + wins[1] + wins[2], CONTESTS);
    for (int i = 0; i < 3; i++) {
        ck_assert_double_eq_tol(wins[i], CONTESTS / 3.0, 4 * sqrt(CONTESTS * 2 / 9.0));
    }
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(walkers_that_steer_blindly_and_fast_never_overlap)
{
    rehearsal_t *run = fixture_shipped("settings.area=20", "settings.utilisation=0.6", "settings.speed=8");
    flock_t *flock = fixture_flock(run);
    random_t random = {.key = 7};
    double least = INFINITY;
    for (int tick = 0; tick < 500; tick++) {
        for (size_t i = 0; i < flock->count; i++) {
            flock_steer(flock, i, (flock_steering_t){random_between(&random, -180, 180), random_unit(&random)});
        }
        rehearsal_run(run, 1);
        least = fmin(least, fixture_least_gap(run));
        ck_assert_double_ge(least, 0);
    }
    ck_assert_double_lt(least, 1e-5); /* they did meet */
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(steering_counts_from_the_bearing_and_lasts_until_it_is_changed,
           a_step_longer_than_a_body_stops_at_it_and_does_not_pass_through,
           no_name_wins_a_contested_spot_more_often_than_chance_allows,
           walkers_that_steer_blindly_and_fast_never_overlap)
