#include "harness.h"

#define PAIR BESIDE_A_CHATTY_ONE("thinker", "")

static quirk_t hangs_from(int64_t tick)
{
    return (quirk_t){QUIRK_SLOW, "thinker", tick, HUGE_VAL};
}

START_TEST(a_slow_turn_is_named_after_five_seconds_and_waited_for)
{
    deployment_t *run = launch(PAIR, (link_setup_t){.ticks = 10}, hangs_from(2));
    pass_time(run, 4.9);
    ck_assert_str_eq(notices(run), "");
    assert_value(status(run, "slow"), "[]");
    pass_time(run, 0.3);
    ck_assert_str_eq(notices(run), "thinker is slow to answer at tick 2 (5 s so far); waiting up to 600 s for it\n");
    assert_value(status(run, "slow"), "[thinker]");
    pass_time(run, 150);
    ck_assert_int_eq(supervisor_count_notices(&run->supervisor, "is slow"), 3);
    end_quirk(run);
    ck_assert_int_eq(finish(run)->restarts, 0);
    assert_undisturbed(run, PAIR);
    deployment_destroy(&run);
}
END_TEST

START_TEST(the_run_fails_rather_than_go_on_without_an_agent)
{
    deployment_t *run = launch(PAIR, (link_setup_t){.ticks = 10}, hangs_from(4));
    assert_contains(failure(run), "thinker did not answer within 600 s at tick 4");
    ck_assert_double_eq_tol(run->time.now, 602, 1.1);
    ck_assert_uint_eq(run->supervisor.finished->summary.agents_down.count, 0);
    deployment_destroy(&run);
}
END_TEST

START_TEST(a_stopped_process_is_replaced_after_six_seconds)
{
    deployment_t *run = start(PAIR, (quirk_t){0});
    step(run, 5);
    double stopped_at = run->time.now;
    supervisor_process(&run->supervisor, "thinker")->stopped_until = HUGE_VAL;
    step(run, 5);
    ck_assert_double_eq_tol(run->time.now - stopped_at, 6.1, 0.1);
    ck_assert_str_eq(notices(run), "thinker is suspended at tick 5; replacing it\n");
    ck_assert_int_eq(stop(run)->unplanned_restarts, 1);
    assert_undisturbed(run, PAIR);
    deployment_destroy(&run);
}
END_TEST

START_TEST(a_process_that_does_not_connect_again_is_replaced_after_ten_seconds)
{
    deployment_t *run = start(PAIR, (quirk_t){0});
    step(run, 5);
    peer_close(&supervisor_process(&run->supervisor, "thinker")->peer);
    pass_time(run, 0.1);
    double cut_at = run->time.now;
    step(run, 5);
    ck_assert_double_eq_tol(run->time.now - cut_at, 10.6, 0.6);
    assert_contains(notices(run), "thinker has not connected again at tick 5; replacing it");
    stop(run);
    assert_undisturbed(run, PAIR);
    deployment_destroy(&run);
}
END_TEST

START_TEST(a_process_that_misses_the_deadline_is_named_with_its_log_and_replaced)
{
    quirk_t once = hangs_from(4);
    once.limit = 1;
    deployment_t *run = launch(PAIR, (link_setup_t){.ticks = 10, .deadline_s = 0.5}, once);
    ck_assert_int_eq(finish(run)->restarts, 1);
    ck_assert_str_eq(notices(run), "thinker did not answer within 0.5 s at tick 4; replacing it [log of thinker]\n");
    assert_undisturbed(run, PAIR);
    deployment_destroy(&run);
}
END_TEST

START_TEST(the_third_missed_deadline_marks_an_agent_down)
{
    deployment_t *run = launch(PAIR, (link_setup_t){.ticks = 10, .deadline_s = 0.5}, hangs_from(0));
    ck_assert_str_eq(faults(run),
                     "agent-down of thinker at 0: thinker was marked down: it did not answer within 0.5 s\n");
    ck_assert_int_eq(finish(run)->ticks, 10);
    ck_assert_int_eq(finish(run)->restarts, 2);
    assert_contains(notices(run), "that was the third time, so it is marked down");
    deployment_destroy(&run);
}
END_TEST

START_TEST(the_deadline_of_an_entry_comes_before_that_of_the_run)
{
    for (int of_run = 0; of_run <= 1000; of_run += 1000) {
        link_setup_t setup = {.ticks = 3, .deadline_s = of_run};
        deployment_t *run = launch(ONE("thinker", "deadline: 0.05"), setup, hangs_from(0));
        assert_contains(faults(run), "thinker was marked down: it did not answer within 0.05 s");
        deployment_destroy(&run);
    }
}
END_TEST

START_TEST(an_added_agent_has_a_deadline_of_its_own)
{
    deployment_t *run = start(ONE("first", ""), hangs_from(0));
    change(run, "add: {thinker: {role: talker, deadline: 0.05}}");
    step(run, 1);
    assert_value(status(run, "agents_down"), "[thinker]");
    deployment_destroy(&run);
}
END_TEST

START_TEST(a_new_process_has_ten_seconds_to_start_under_any_deadline)
{
    deployment_t *run = start(ONE("thinker", "deadline: 0.05"), (quirk_t){0});
    run->supervisor.quirk = (quirk_t){QUIRK_NEVER_STARTS, .limit = 1};
    double killed_at = run->time.now;
    kill_process(run, "thinker");
    ck_assert_double_eq_tol(run->time.now - killed_at, 10.6, 0.6);
    assert_contains(notices(run), "thinker did not connect within 10 s at tick 0; replacing it");
    deployment_destroy(&run);
}
END_TEST

START_TEST(time_in_which_the_environment_is_suspended_counts_against_nobody)
{
    quirk_t quirk = {QUIRK_SLOW, "thinker", 2, 100.5, 1};
    deployment_t *run = launch(PAIR, (link_setup_t){.ticks = 10, .deadline_s = 1}, quirk);
    await(run, run->supervisor.quirk.shown);
    run->environment.stopped_until = run->time.now + 100;
    ck_assert_int_eq(finish(run)->restarts, 0);
    ck_assert_str_eq(notices(run), "");
    deployment_destroy(&run);
}
END_TEST

START_TEST(an_agent_that_does_not_join_is_named_and_then_fails_the_run)
{
    deployment_t *run = launch(PAIR, (link_setup_t){.ticks = 1}, (quirk_t){QUIRK_NEVER_STARTS, "thinker"});
    ck_assert_str_eq(failure(run), "after 60 s, still missing: thinker");
    ck_assert_double_eq_tol(run->time.now, 61.1, 0.1);
    ck_assert_str_eq(notices(run), "waiting up to 60 s for thinker\n");
    deployment_destroy(&run);
}
END_TEST

START_TEST(status_names_whom_the_run_waits_for_and_a_kill_frees_it)
{
    deployment_t *run = launch(PAIR, (link_setup_t){.ticks = 10}, hangs_from(2));
    pass_time(run, 1);
    assert_value(status(run, "waiting_for"), "[thinker]");
    change(run, "kill: thinker");
    ck_assert_int_eq(finish(run)->ticks, 10);
    ck_assert_uint_eq(finish(run)->agents_down.count, 1);
    ck_assert_str_eq(faults(run), "");
    deployment_destroy(&run);
}
END_TEST

START_TEST(a_run_that_is_stopped_while_an_agent_hangs_ends_with_its_last_whole_tick)
{
    deployment_t *run = launch(PAIR, (link_setup_t){.ticks = 10}, hangs_from(2));
    pass_time(run, 1);
    ck_assert_int_eq(stop(run)->ticks, 2);
    assert_undisturbed(run, PAIR);
    deployment_destroy(&run);
}
END_TEST

UNIT_TESTS(a_slow_turn_is_named_after_five_seconds_and_waited_for, the_run_fails_rather_than_go_on_without_an_agent,
           a_stopped_process_is_replaced_after_six_seconds,
           a_process_that_does_not_connect_again_is_replaced_after_ten_seconds,
           a_process_that_misses_the_deadline_is_named_with_its_log_and_replaced,
           the_third_missed_deadline_marks_an_agent_down, the_deadline_of_an_entry_comes_before_that_of_the_run,
           an_added_agent_has_a_deadline_of_its_own, a_new_process_has_ten_seconds_to_start_under_any_deadline,
           time_in_which_the_environment_is_suspended_counts_against_nobody,
           an_agent_that_does_not_join_is_named_and_then_fails_the_run,
           status_names_whom_the_run_waits_for_and_a_kill_frees_it,
           a_run_that_is_stopped_while_an_agent_hangs_ends_with_its_last_whole_tick)
