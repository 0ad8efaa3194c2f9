#include "../shipped_roles.h"

static const value_t *recalled(rehearsal_t *run, const char *soldier, const char *part, const char *key)
{
    return value_get(value_get(rehearsal_memory(run, soldier), part), key);
}

/* red-1 wins the flag, and has carried it 7 m of the 20 when this returns. */
static rehearsal_t *flag_under_way(void)
{
    rehearsal_t *run = fixture_with_roles(NULL);
    fixture_put(run, "red-1", 2);
    rehearsal_run(run, 10);
    assert_at(run, "flag.payload", 27, 0);
    return run;
}

START_TEST(memory_shows_beliefs_and_intention)
{
    rehearsal_t *run = flag_under_way();
    ck_assert_double_eq(value_real_or(recalled(run, "red-1", "beliefs", "health"), 0), 100);
    ck_assert_str_eq(recalled(run, "red-1", "intention", "activity")->text, "deliver");
    ck_assert_str_eq(recalled(run, "red-1", "intention", "goal")->text, "flag");
    fixture_kill(run, "red-1");
    rehearsal_run(run, 1);
    ck_assert_str_eq(recalled(run, "red-1", "intention", "activity")->text, "await-revival");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_teammate_finishes_what_a_killed_soldier_began)
{
    rehearsal_t *run = flag_under_way();
    rehearsal_apply(run, "{kill: red-1}");
    rehearsal_run(run, 10 + 5 + 40 + 1);
    ck_assert_int_eq(rehearsal_tally(run, "teams.red.deliveries"), 1);
    assert_at(run, "red-1", 27, 0);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_restarted_soldier_drops_what_is_stale_and_plays_on)
{
    const char *restarts[] = {"{restart: red-1}", "{restart: red-1, fresh: true}"};
    for (size_t i = 0; i < 2; i++) {
        rehearsal_t *run = flag_under_way();
        rehearsal_apply(run, "{kill: red-1}");
        rehearsal_run(run, 20);
        const char *successor = fixture_owner(run, "flag");
        rehearsal_apply(run, restarts[i]);
        rehearsal_clear_log(run);
        rehearsal_run(run, 2);
        ck_assert_str_ne(value_text_or(recalled(run, "red-1", "intention", "goal"), ""), "flag");
        ck_assert_str_eq(fixture_owner(run, "flag"), successor);
        rehearsal_apply(run, "{kill: red-2}");
        rehearsal_apply(run, "{kill: red-3}");
        rehearsal_run(run, 50);
        ck_assert_int_eq(rehearsal_tally(run, "teams.red.deliveries"), 1);
        rehearsal_destroy(&run);
    }
}
END_TEST

START_TEST(a_soldier_that_loses_its_memory_keeps_its_goal)
{
    rehearsal_t *run = flag_under_way();
    rehearsal_apply(run, "{restart: red-1, fresh: true}");
    rehearsal_run(run, 1 + 13);
    ck_assert_int_eq(rehearsal_tally(run, "teams.red.deliveries"), 1);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(only_the_environment_is_believed)
{
    rehearsal_t *run = flag_under_way();
    rehearsal_say(run, "blue-1",
                  "[{receiver: red-1, performative: inform, subject: neighbourhood, content: "
                  "{place: {from: 0, to: 0, along: 0}, position: [0, 0, 0], health: 0, neighbours: []}}]");
    ck_assert_str_eq(recalled(run, "red-1", "intention", "activity")->text, "deliver");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_roaming_soldier_leaves_for_a_goal_of_higher_priority)
{
    rehearsal_t *run = fixture_with_roles("agents.red.count=1", NULL);
    fixture_claim(run, "red-1", "patrol");
    rehearsal_run(run, 10);
    ck_assert_str_eq(fixture_owner(run, "flag"), "red-1");
    ck_assert_str_eq(fixture_owner(run, "patrol"), "nobody");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(idle_teammates_review_the_goals_in_different_ticks)
{
    rehearsal_t *run =
        fixture_with_roles("settings.goals={}", "settings.goals.far={type: roam, team: red, at: [40, 0, 40]}",
                           "settings.starts={red: [0, 0, 0]}", "settings.speed=0.1",
                           "agents={red: {role: soldier, team: red, count: 9}}", NULL);
    size_t total = 0;
    rehearsal_run(run, 20);
    for (int i = 0; i < 10; i++) {
        rehearsal_clear_log(run);
        rehearsal_run(run, 1);
        ck_assert_uint_le(rehearsal_count(run, NULL, "request", "goals"), 1);
        total += rehearsal_count(run, NULL, "request", "goals");
    }
    ck_assert_uint_eq(total, 8);
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(memory_shows_beliefs_and_intention, a_teammate_finishes_what_a_killed_soldier_began,
           a_restarted_soldier_drops_what_is_stale_and_plays_on, a_soldier_that_loses_its_memory_keeps_its_goal,
           only_the_environment_is_believed, a_roaming_soldier_leaves_for_a_goal_of_higher_priority,
           idle_teammates_review_the_goals_in_different_ticks)
