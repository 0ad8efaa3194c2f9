#include "harness.h"
#include "support/unit.h"

#include <signal.h>

#define CALLERS(count) ONE("a", "count: " #count ", settings: {period: 1000, calls: waiting}")

/* A run in whose first tick so many calls have begun, each of which takes a minute. */
static deployment_t *start_calls(const char *scenario, link_setup_t setup, int64_t count)
{
    setup.has_ticks = true;
    setup.ticks = 2;
    deployment_t *run = launch(scenario, setup, (quirk_t){0});
    run->time.call_seconds = 60;
    await(run, run->time.calls_run == count);
    return run;
}

START_TEST(slow_call_misses_no_deadline_and_is_no_slow_turn)
{
    deployment_t *run = start_calls(CALLERS(2), (link_setup_t){.has_deadline_s = true, .deadline_s = 1}, 2);
    pass_time(run, 30);
    ck_assert_uint_eq(status(run, "slow")->count, 0);
    ck_assert_uint_eq(status(run, "calling")->count, 2);
    ck_assert_int_eq(finish(run)->restarts, 0);
    ck_assert_str_eq(notices(run), "");
    deployment_destroy(&run);
}
END_TEST

START_TEST(calls_take_as_long_as_the_limit_makes_them)
{
    const struct {
        int64_t limit, minutes;
    } cases[] = {{0, 1}, {6, 1}, {5, 2}, {2, 3}, {1, 6}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        deployment_t *run = start_calls(CALLERS(6), (link_setup_t){.calls = cases[i].limit}, 1);
        ck_assert_int_eq(finish(run)->calls.made, 6);
        ck_assert_int_eq((int64_t)(run->time.now / 60), cases[i].minutes);
        deployment_destroy(&run);
    }
}
END_TEST

/* The command would otherwise apply before the tick, and give every call another ticket. */
START_TEST(command_that_waits_through_a_recovery_repeats_no_call)
{
    deployment_t *run = start_calls(CALLERS(3), (link_setup_t){0}, 3);
    ck_assert(environment_kill(&run->environment));
    change(run, "set: {settings.stride: 2}");
    ck_assert_int_eq(finish(run)->calls.open, 0);
    ck_assert_int_eq(run->time.calls_run, 3);
    deployment_destroy(&run);
}
END_TEST

START_TEST(killed_process_repeats_only_its_own_call)
{
    deployment_t *run = start_calls(CALLERS(3), (link_setup_t){0}, 3);
    kill_process(run, "a-2");
    kill_environment(run);
    finish(run);
    ck_assert_int_eq(run->time.calls_run, 4);
    deployment_destroy(&run);
}
END_TEST

START_TEST(turns_do_not_make_up_for_a_call_that_crashes_its_process)
{
    deployment_t *run = start(ONE("a", "settings: {calls: going-on}"), (quirk_t){0});
    run->time.call_seconds = 60;
    for (int crashes = 1; crashes <= 3; crashes++) {
        step(run, 2);
        await(run, run->time.calls_run == crashes);
        process_end(supervisor_process(&run->supervisor, "a"), SIGABRT, 0);
        pass_time(run, 1);
    }
    stop(run);
    assert_contains(faults(run), "agent-down of a");
    ck_assert_int_eq(run->time.calls_run, 3);
    deployment_destroy(&run);
}
END_TEST

START_TEST(process_that_is_stopped_in_a_call_is_replaced)
{
    deployment_t *run = start_calls(CALLERS(1), (link_setup_t){0}, 1);
    supervisor_process(&run->supervisor, "a-1")->stopped_until = HUGE_VAL;
    ck_assert_int_eq(finish(run)->calls.open, 0);
    assert_contains(notices(run), "a-1 is suspended");
    deployment_destroy(&run);
}
END_TEST

UNIT_TESTS(turns_do_not_make_up_for_a_call_that_crashes_its_process, process_that_is_stopped_in_a_call_is_replaced,
           slow_call_misses_no_deadline_and_is_no_slow_turn, calls_take_as_long_as_the_limit_makes_them,
           command_that_waits_through_a_recovery_repeats_no_call, killed_process_repeats_only_its_own_call)
