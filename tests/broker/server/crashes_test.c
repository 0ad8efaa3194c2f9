#include "harness.h"

#include <muster/alloc.h>

#define PAIR BESIDE_A_CHATTY_ONE("frail", "")

START_TEST(kills_in_mid_turn_leave_the_digest_and_are_no_strikes)
{
    deployment_t *run = launch(PAIR, (link_setup_t){.ticks = 20}, (quirk_t){QUIRK_SLOW, "frail", 5, HUGE_VAL});
    for (int kills = 0; kills < 4; kills++) {
        await(run, run->supervisor.quirk.shown > kills);
        kill_process(run, "frail");
    }
    kill_process(run, "other");
    environment_kill(&run->environment);
    end_quirk(run);
    ck_assert_int_eq(finish(run)->restarts, 6);
    ck_assert_int_eq(finish(run)->unplanned_restarts, 6);
    assert_undisturbed(run, PAIR);
    deployment_destroy(&run);
}
END_TEST

START_TEST(an_agent_that_fails_on_every_turn_is_marked_down_and_the_run_finishes)
{
    static const struct {
        quirk_kind_t kind;
        const char *fault;
        const char *notice;
    } cases[] = {
        {QUIRK_CRASHES, "agent-down of frail at 3: frail was marked down: it crashed (Aborted)\n",
         "frail crashed (Aborted) at tick 3; that was the third time, so it is marked down [log of frail]"},
        {QUIRK_EXITS, "agent-down of frail at 3: frail was marked down: it exited with status 7\n",
         "frail exited with status 7 at tick 3; that was the third time, so it is marked down [log of frail]"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        deployment_t *run = launch(PAIR, (link_setup_t){.ticks = 10}, (quirk_t){cases[i].kind, "frail", 3});
        ck_assert_str_eq(faults(run), cases[i].fault);
        assert_contains(notices(run), cases[i].notice);
        ck_assert_int_eq(finish(run)->ticks, 10);
        ck_assert_int_eq(finish(run)->restarts, 2);
        deployment_destroy(&run);
    }
}
END_TEST

START_TEST(crashes_on_different_turns_do_not_add_up)
{
    deployment_t *run = launch(ONE("frail", ""), (link_setup_t){.ticks = 6}, (quirk_t){QUIRK_EXITS_IN_SECOND_TURN});
    /* Each of five turns is the second for its process, and then for the next, which begins with the turn before it. */
    ck_assert_int_eq(finish(run)->restarts, 10);
    assert_undisturbed(run, ONE("frail", ""));
    deployment_destroy(&run);
}
END_TEST

START_TEST(being_marked_down_survives_the_environment)
{
    deployment_t *run = start(PAIR, (quirk_t){QUIRK_EXITS, "frail", 3});
    step(run, 6);
    const value_t *before = ask(run, "{command: status}");
    assert_value(value_get(before, "agents_down"), "[frail]");
    kill_environment(run);
    ck_assert(value_equal(ask(run, "{command: status}"), before));
    stop(run);
    ck_assert_str_eq(faults(run), "agent-down of frail at 3: frail was marked down: it exited with status 7\n");
    deployment_destroy(&run);
}
END_TEST

START_TEST(one_exit_before_joining_fails_the_run)
{
    deployment_t *run = launch(PAIR, (link_setup_t){.ticks = 1}, (quirk_t){QUIRK_EXITS_AT_START, "frail"});
    assert_contains(failure(run), "frail failed before it joined: it exited with status 3");
    ck_assert_int_eq(run->supervisor.quirk.shown, 1);
    deployment_destroy(&run);
}
END_TEST

START_TEST(kills_from_outside_have_a_far_higher_limit)
{
    deployment_t *run = launch(PAIR, (link_setup_t){.ticks = 1}, (quirk_t){QUIRK_KILLED_AT_START, "frail"});
    assert_contains(failure(run), "frail failed before it joined");
    ck_assert_int_eq(supervisor_count_notices(&run->supervisor, "frail was killed (signal 9)"), 99);
    assert_contains(notices(run), "100 times without completing a turn");
    deployment_destroy(&run);
}
END_TEST

UNIT_TESTS(kills_in_mid_turn_leave_the_digest_and_are_no_strikes,
           an_agent_that_fails_on_every_turn_is_marked_down_and_the_run_finishes,
           crashes_on_different_turns_do_not_add_up, being_marked_down_survives_the_environment,
           one_exit_before_joining_fails_the_run, kills_from_outside_have_a_far_higher_limit)
