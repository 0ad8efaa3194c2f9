#include "agents/spawn/spawn.h"
#include "tests/fixture.h"

static const muster_engine_player_t spawns[] = {{"role:spawn", &spawn_role}, {0}};

/* The tick in which the soldier comes back, or -1 if it has not by tick 200. */
static int64_t tick_of_revival(rehearsal_t *run, const char *soldier)
{
    fixture_kill(run, soldier);
    while (muster_engine_tick(run->engine) < 200) {
        rehearsal_run(run, 1);
        if (fixture_body(run, soldier)->health > 0) {
            return muster_engine_tick(run->engine) - 1;
        }
    }
    return -1;
}

START_TEST(each_spawn_revives_on_the_beat_of_its_own_period)
{
    rehearsal_t *run = fixture_with(spawns, "settings.review_s=0.7", NULL);
    ck_assert_int_eq(tick_of_revival(run, "red-1"), 20);
    ck_assert_int_eq(tick_of_revival(run, "blue-1"), 30);
    rehearsal_run(run, 14);
    ck_assert_int_eq(tick_of_revival(run, "red-1"), 60);
    ck_assert_ptr_null(rehearsal_last(run, "environment", "refuse", NULL));
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_shortened_period_takes_effect_at_the_next_look)
{
    rehearsal_t *run = fixture_with(spawns, "settings.goals.red-base.respawn_s=1000", NULL);
    rehearsal_run(run, 35);
    rehearsal_apply(run, "{set: {settings.goals.red-base.respawn_s: 1}}");
    ck_assert_int_eq(tick_of_revival(run, "red-1"), 40);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_killed_spawn_revives_nobody_until_it_is_restarted)
{
    const char *restarts[] = {"{restart: red-spawn}", "{restart: red-spawn, fresh: true}"};
    for (size_t i = 0; i < 2; i++) {
        rehearsal_t *run = fixture_with(spawns, NULL);
        rehearsal_run(run, 5);
        rehearsal_apply(run, "{kill: red-spawn}");
        ck_assert_int_eq(tick_of_revival(run, "red-1"), -1);
        rehearsal_apply(run, restarts[i]);
        rehearsal_run(run, 1);
        ck_assert_int_eq(rehearsal_tally(run, "teams.red.respawns"), 1);
        rehearsal_destroy(&run);
    }
}
END_TEST

START_TEST(a_killed_soldier_stays_dead)
{
    rehearsal_t *run = fixture_with(spawns, NULL);
    rehearsal_apply(run, "{kill: red-1}");
    ck_assert_int_eq(tick_of_revival(run, "red-1"), -1);
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(each_spawn_revives_on_the_beat_of_its_own_period, a_shortened_period_takes_effect_at_the_next_look,
           a_killed_spawn_revives_nobody_until_it_is_restarted, a_killed_soldier_stays_dead)
