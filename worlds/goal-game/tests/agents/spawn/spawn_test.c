#include "agents/spawn/spawn.h"
#include "tests/fixture.h"

static const understudy_t spawns[] = {{"spawn", &spawn_role}, {0}};

/* The tick in which the soldier comes back, or -1 if it has not by tick 200. */
static int64_t tick_of_revival(rehearsal_t *drill, const char *soldier)
{
    fixture_slay(drill, soldier);
    while (drill->broker->tick < 200) {
        rehearsal_run(drill, 1);
        if (fixture_body(drill, soldier)->health > 0) {
            return drill->broker->tick - 1;
        }
    }
    return -1;
}

START_TEST(each_spawn_revives_on_the_beat_of_its_own_period)
{
    rehearsal_t *drill = fixture_with(spawns, "settings.review_s=0.7", NULL);
    ck_assert_int_eq(tick_of_revival(drill, "red-1"), 20);
    ck_assert_int_eq(tick_of_revival(drill, "blue-1"), 30);
    rehearsal_run(drill, 14);
    ck_assert_int_eq(tick_of_revival(drill, "red-1"), 60);
    ck_assert_ptr_null(rehearsal_last(drill, "environment", "refuse", NULL));
    rehearsal_destroy(&drill);
}
END_TEST

START_TEST(a_shortened_period_takes_effect_at_the_next_look)
{
    rehearsal_t *drill = fixture_with(spawns, "settings.goals.red-base.respawn_s=1000", NULL);
    rehearsal_run(drill, 35);
    rehearsal_apply(drill, "{set: {settings.goals.red-base.respawn_s: 1}}");
    ck_assert_int_eq(tick_of_revival(drill, "red-1"), 40);
    rehearsal_destroy(&drill);
}
END_TEST

START_TEST(a_killed_spawn_revives_nobody_until_it_is_restarted)
{
    const char *restarts[] = {"{restart: red-spawn}", "{restart: red-spawn, fresh: true}"};
    for (size_t i = 0; i < 2; i++) {
        rehearsal_t *drill = fixture_with(spawns, NULL);
        rehearsal_run(drill, 5);
        rehearsal_apply(drill, "{kill: red-spawn}");
        ck_assert_int_eq(tick_of_revival(drill, "red-1"), -1);
        rehearsal_apply(drill, restarts[i]);
        rehearsal_run(drill, 1);
        ck_assert_int_eq(rehearsal_tally(drill, "teams.red.respawns"), 1);
        rehearsal_destroy(&drill);
    }
}
END_TEST

START_TEST(a_killed_soldier_stays_dead)
{
    rehearsal_t *drill = fixture_with(spawns, NULL);
    rehearsal_apply(drill, "{kill: red-1}");
    ck_assert_int_eq(tick_of_revival(drill, "red-1"), -1);
    rehearsal_destroy(&drill);
}
END_TEST

UNIT_TESTS(each_spawn_revives_on_the_beat_of_its_own_period, a_shortened_period_takes_effect_at_the_next_look,
           a_killed_spawn_revives_nobody_until_it_is_restarted, a_killed_soldier_stays_dead)
