/* Whole crowds of the shipped walkers. */
#include "agents/walker/walker.h"
#include "support/full_size.h"
#include "tests/fixture.h"

static const muster_engine_player_t walkers[] = {{"role:" WALKER_ROLE, &walker_role}, {0}};
static const char *const both_rules[] = {"settings.rules=crisp", "settings.rules=fuzzy"};

#define flock_of(...) rehearsal_long(&flock_world, walkers, "flock", __VA_ARGS__, NULL)

START_TEST(no_two_walkers_ever_overlap_up_to_half_the_floor)
{
    int runs = sample_or_full(10, 100);
    int ticks = sample_or_full(60, 1000);
    arena_t arena = {0};
    double least = INFINITY;
    for (int seed = 0; seed < runs; seed++) {
        rehearsal_t *run = flock_of(arena_format(&arena, "seed=%d", seed), both_rules[seed % 2], "settings.area=50",
                                    arena_format(&arena, "settings.utilisation=%g", 0.1 * (1 + seed % 5)),
                                    arena_format(&arena, "settings.spread=%d", 30 + seed * 70 % 331),
                                    arena_format(&arena, "settings.speed=%d", 1 + seed % 3));
        for (int tick = 0; tick < ticks; tick++) {
            rehearsal_run(run, 1);
            least = fmin(least, fixture_least_gap(run));
        }
        ck_assert_msg(least >= 0, "seed %d has an overlap of %g", seed, -least);
        ck_assert_double_eq(rehearsal_measure(run, "overlaps"), 0);
        rehearsal_destroy(&run);
    }
    ck_assert_double_lt(least, 1e-5); /* they did meet */
    arena_release(&arena);
}
END_TEST

START_TEST(a_lone_walker_makes_its_desired_speed)
{
    for (int i = 0; i < 2; i++) {
        rehearsal_t *run = flock_of(both_rules[i], "agents.walker.count=1", "settings.speed=1.3");
        rehearsal_run(run, 300);
        ck_assert_double_eq_tol(rehearsal_measure(run, "effective_speed"), 1.3, 1e-12);
        ck_assert(rehearsal_measure(run, "potential_collisions") == 0 && rehearsal_measure(run, "stalled") == 0);
        rehearsal_destroy(&run);
    }
}
END_TEST

static double effective_speed(const char *rules, const char *utilisation, const char *spread)
{
    rehearsal_t *run = flock_of(rules, utilisation, spread, "settings.area=30", "settings.warm_up_s=3");
    rehearsal_run(run, 150);
    double speed = rehearsal_measure(run, "effective_speed");
    rehearsal_destroy(&run);
    return speed;
}

START_TEST(a_crowd_is_slower_when_it_is_denser_and_when_its_bearings_spread)
{
    for (int i = 0; i < 2; i++) {
        double easy = effective_speed(both_rules[i], "settings.utilisation=0.15", "settings.spread=45");
        ck_assert_double_lt(effective_speed(both_rules[i], "settings.utilisation=0.45", "settings.spread=45"), easy);
        ck_assert_double_lt(effective_speed(both_rules[i], "settings.utilisation=0.15", "settings.spread=180"), easy);
    }
}
END_TEST

START_TEST(a_fork_whose_walkers_are_new_each_turn_keeps_the_digest)
{
    rehearsal_t *run = flock_of("settings.rules=fuzzy", "settings.area=15", "settings.utilisation=0.4",
                                "settings.warm_up_s=1", "settings.spread=200");
    rehearsal_run(run, 15);
    rehearsal_apply(run, "{kill: walker-3}");
    rehearsal_run(run, 15);
    rehearsal_t *fork = rehearsal_fork(run);
    muster_engine_set_forgetful(fork->engine, true);
    rehearsal_run(run, 30);
    rehearsal_run(fork, 30);
    ck_assert_uint_eq(muster_engine_digest(fork->engine), muster_engine_digest(run->engine));
    rehearsal_destroy(&run);
    rehearsal_destroy(&fork);
}
END_TEST

UNIT_TESTS(no_two_walkers_ever_overlap_up_to_half_the_floor, a_lone_walker_makes_its_desired_speed,
           a_crowd_is_slower_when_it_is_denser_and_when_its_bearings_spread,
           a_fork_whose_walkers_are_new_each_turn_keeps_the_digest)
