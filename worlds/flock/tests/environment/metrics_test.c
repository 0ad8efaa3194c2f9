#include "environment/flock.h"
#include "tests/fixture.h"

/* One walks freely, one waits, and one meets the waiting one in the middle of its 16th step. */
static const stance_t trio[] = {{{1, 1}, 0, 1}, {{5, 5}, 0, 0}, {{2.95, 5}, 0, 1}};

START_TEST(speed_and_collisions_are_means_over_the_time_since_the_warm_up)
{
    rehearsal_t *run = fixture_new(NULL, "settings.warm_up_s=1", trio, 3);
    rehearsal_run(run, 10);
    ck_assert_double_eq(rehearsal_measure(run, "effective_speed"), 0);
    rehearsal_run(run, 20);
    ck_assert_double_eq_tol(rehearsal_measure(run, "effective_speed"), (2 + 0.55) / 3 / 2, 1e-5);
    ck_assert_double_eq_tol(rehearsal_measure(run, "potential_collisions"), 15.0 / 3 / 2, 1e-12);
    ck_assert_double_eq(rehearsal_measure(run, "walkers"), 3);
    ck_assert_double_eq_tol(rehearsal_measure(run, "covered"), 3 * M_PI / 16 / 100, 1e-12);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_walker_is_stalled_from_two_seconds_of_standing_until_it_moves)
{
    rehearsal_t *run = fixture_new(NULL, NULL, trio, 3);
    const int stalled_by_tick[][2] = {{19, 0}, {20, 1}, {35, 1}, {36, 2}};
    for (size_t i = 0; i < 4; i++) {
        rehearsal_run(run, stalled_by_tick[i][0] - muster_engine_tick(run->engine));
        ck_assert_double_eq(rehearsal_measure(run, "stalled"), stalled_by_tick[i][1] / 3.0);
    }
    flock_steer(fixture_flock(run), 1, (flock_steering_t){0, 1});
    rehearsal_run(run, 2);
    ck_assert_double_eq(rehearsal_measure(run, "stalled"), 0);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(an_overlap_would_be_counted_and_would_fail_the_audit)
{
    rehearsal_t *run = fixture_new(NULL, NULL, (stance_t[]){{{9.8, 1}, 0, 0}, {{0.2, 1}, 0, 0}}, 2);
    world_call_t call = {.scratch = &run->arena};
    flock_step(fixture_flock(run), &call);
    ck_assert_double_eq(rehearsal_measure(run, "overlaps"), 1);
    ck_assert_double_eq_tol(fixture_least_gap(run), -0.1, 1e-12);
    problem_t problem;
    ck_assert(!flock_world.stage.audit(fixture_flock(run), &problem));
    ck_assert_str_eq(problem.text, "walker-1 overlaps walker-2");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(an_empty_floor_measures_zero)
{
    rehearsal_t *run = fixture_new(NULL, NULL, NULL, 0);
    rehearsal_run(run, 2);
    ck_assert(rehearsal_measure(run, "effective_speed") == 0 && rehearsal_measure(run, "stalled") == 0);
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(speed_and_collisions_are_means_over_the_time_since_the_warm_up,
           a_walker_is_stalled_from_two_seconds_of_standing_until_it_moves,
           an_overlap_would_be_counted_and_would_fail_the_audit, an_empty_floor_measures_zero)
