#include "agents/walker/walker.h"
#include "tests/fixture.h"

static const muster_engine_player_t walkers[] = {{"role:" WALKER_ROLE, &walker_role}, {0}};

START_TEST(it_sends_nothing_while_its_steering_holds)
{
    rehearsal_t *run = fixture_new(walkers, NULL, &(stance_t){{1, 1}, 0, 0}, 1);
    rehearsal_run(run, 2);
    int64_t before = muster_engine_message_count(run->engine);
    rehearsal_run(run, 20);
    ck_assert_int_eq(muster_engine_message_count(run->engine) - before, 20); /* the percepts */
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(two_fuzzy_walkers_that_meet_head_on_pass_each_other_keeping_right)
{
    rehearsal_t *run = fixture_new(walkers, "settings.rules=fuzzy", (stance_t[]){{{4, 5}, 0, 0}, {{6, 5}, 180, 0}}, 2);
    rehearsal_run(run, 30);
    vec3_t eastward = rehearsal_entity(run, "walker-1")->position;
    vec3_t westward = rehearsal_entity(run, "walker-2")->position;
    ck_assert(eastward.x > 6 && westward.x < 4 && eastward.y < westward.y);
    rehearsal_destroy(&run);
}
END_TEST

/* The first stands between two that are down, where crisp rules wait and fuzzy ones never do. */
START_TEST(its_own_rules_override_those_of_the_world_and_both_are_live)
{
    rehearsal_t *run = fixture_new(walkers, NULL, (stance_t[]){{{5, 5}, 0, 0}, {{5.1, 5.6}}, {{5.1, 4.4}}}, 3);
    const double *pace = fixture_flock(run)->state.paces.items;
    rehearsal_apply(run, "{kill: walker-2}");
    rehearsal_apply(run, "{kill: walker-3}");
    rehearsal_run(run, 3);
    ck_assert_double_eq(*pace, 0);
    rehearsal_apply(run, "{set: {settings.rules: fuzzy, agents.walker.settings.rules: crisp}}");
    rehearsal_run(run, 1);
    ck_assert_double_eq(*pace, 0);
    rehearsal_apply(run, "{set: {agents.walker.settings.rules: null}}");
    rehearsal_run(run, 1);
    ck_assert_double_eq(*pace, 1);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(it_walks_on_after_a_restart_fresh_or_not)
{
    const char *const restarts[] = {"{restart: walker-1}", "{restart: walker-1, fresh: true}"};
    rehearsal_t *run = fixture_new(walkers, NULL, &(stance_t){{1, 1}, 0, 0}, 1);
    const double *speed = fixture_flock(run)->state.speeds.items;
    for (int i = 0; i < 2; i++) {
        rehearsal_apply(run, "{kill: walker-1}");
        rehearsal_run(run, 2);
        ck_assert_double_eq(*speed, 0);
        rehearsal_apply(run, restarts[i]);
        rehearsal_run(run, 2);
        ck_assert_double_eq(*speed, 1);
    }
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(it_heeds_only_an_outlook_from_the_environment)
{
    rehearsal_t *run = fixture_new(walkers, NULL, &(stance_t){{1, 1}, 0, 0}, 1);
    rehearsal_run(run, 2);
    rehearsal_apply(run, "{send: {to: walker-1, performative: inform, subject: outlook, content: "
                         "{turn: 0, pace: 1, speed: 1, neighbours: [{distance: 0, angle: 9}]}}}");
    ck_assert_double_eq(fixture_flock(run)->state.turns.items[0], 0);
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(it_sends_nothing_while_its_steering_holds, two_fuzzy_walkers_that_meet_head_on_pass_each_other_keeping_right,
           its_own_rules_override_those_of_the_world_and_both_are_live, it_walks_on_after_a_restart_fresh_or_not,
           it_heeds_only_an_outlook_from_the_environment)
