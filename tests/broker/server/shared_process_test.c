#include "harness.h"

#include <muster/alloc.h>

#define GUESTS(keys) ONE("guest", "count: 4, settings: {chatty: true}, " keys)
#define SHARING GUESTS("per_process: all")
#define PROCESS "guest.1-4"

START_TEST(only_the_culprit_is_marked_down)
{
    static const struct {
        quirk_kind_t kind;
        bool is_replaced;
    } cases[] = {{QUIRK_CRASHES, true}, {QUIRK_SLOW, true}, {QUIRK_INVALID_ANSWER}, {QUIRK_UNREADABLE_FRAME}};
    link_setup_t setup = {.ticks = 5, .deadline_s = 0.5};
    deployment_t *alone = launch(GUESTS(""), setup, (quirk_t){QUIRK_CRASHES, "guest-3", 2});
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        deployment_t *run = launch(SHARING, setup, (quirk_t){cases[i].kind, "guest-3", 2, HUGE_VAL});
        const link_summary_t *summary = finish(run);
        ck_assert_uint_eq(summary->agents_down.count, 1);
        ck_assert_str_eq(summary->agents_down.items[0], "guest-3");
        ck_assert_str_eq(summary->digest, finish(alone)->digest);
        ck_assert_int_eq(summary->restarts > 0, cases[i].is_replaced);
        deployment_destroy(&run);
    }
    deployment_destroy(&alone);
}
END_TEST

START_TEST(a_kill_and_a_restart_leave_the_others_running)
{
    deployment_t *run = start(ONE("guest", "count: 4, per_process: all"), (quirk_t){0});
    const value_t *pid = ps(run, "guest-1", "pid");
    step(run, 2);
    change(run, "kill: guest-2");
    step(run, 2);
    assert_value(ps(run, "guest-2", "state"), "down");
    assert_value(ps(run, "guest-2", "pid"), "null");
    assert_value(memory(run, "guest-1", "turns"), "4");
    assert_value(memory(run, "guest-2", "turns"), "2");
    change(run, "restart: guest-2");
    step(run, 2);
    ck_assert(value_equal(ps(run, "guest-1", "pid"), pid) && value_equal(ps(run, "guest-2", "pid"), pid));
    assert_value(ps(run, "guest-1", "restarts"), "0");
    assert_value(ps(run, "guest-2", "restarts"), "1");
    ck_assert_int_eq(stop(run)->restarts, 0);
    deployment_destroy(&run);
}
END_TEST

START_TEST(the_process_ends_with_its_last_agent_and_comes_back_with_the_first)
{
    deployment_t *run = start(ONE("guest", "count: 2, per_process: all"), (quirk_t){0});
    change(run, "kill: guest-1");
    ck_assert_ptr_nonnull(supervisor_process(&run->supervisor, "guest.1-2"));
    change(run, "kill: guest-2");
    ck_assert_ptr_null(supervisor_process(&run->supervisor, "guest.1-2"));
    change(run, "restart: guest-2");
    step(run, 1);
    assert_value(memory(run, "guest-2", "turns"), "1");
    assert_value(status(run, "agents_down"), "[guest-1]");
    deployment_destroy(&run);
}
END_TEST

START_TEST(killing_an_agent_that_hangs_frees_the_others_within_seconds)
{
    deployment_t *run = launch(SHARING, (link_setup_t){.ticks = 3}, (quirk_t){QUIRK_SLOW, "guest-2", 1, HUGE_VAL});
    await(run, run->supervisor.quirk.shown);
    change(run, "kill: guest-2");
    ck_assert_uint_eq(finish(run)->agents_down.count, 1);
    ck_assert_double_lt(run->time.now, 3);
    ck_assert_str_eq(faults(run), "");
    deployment_destroy(&run);
}
END_TEST

START_TEST(the_deadline_is_for_each_turn_and_not_for_all_together)
{
    deployment_t *run =
        launch(SHARING, (link_setup_t){.ticks = 2, .deadline_s = 1}, (quirk_t){QUIRK_SLOW, .seconds = 0.9});
    ck_assert_int_eq(finish(run)->restarts, 0);
    ck_assert_double_gt(run->time.now, 8 * 0.9);
    assert_undisturbed(run, GUESTS(""));
    deployment_destroy(&run);
}
END_TEST

START_TEST(three_failures_with_no_turn_in_hand_mark_all_of_its_agents_down)
{
    deployment_t *run = start(SHARING, (quirk_t){0});
    run->supervisor.quirk.kind = QUIRK_EXITS_AT_START;
    process_end(supervisor_process(&run->supervisor, PROCESS), 0, 3);
    pass_time(run, 1);
    ck_assert_int_eq(run->supervisor.quirk.shown, 2);
    assert_value(status(run, "agents_down"), "[guest-1, guest-2, guest-3, guest-4]");
    deployment_destroy(&run);
}
END_TEST

START_TEST(a_program_that_cannot_host_is_named_with_the_remedy)
{
    deployment_t *run = launch(SHARING, (link_setup_t){.ticks = 1}, (quirk_t){QUIRK_CANNOT_HOST});
    assert_contains(failure(run), PROCESS " cannot host several agents");
    assert_contains(failure(run), "agents.guest.per_process");
    deployment_destroy(&run);
}
END_TEST

UNIT_TESTS(only_the_culprit_is_marked_down, a_kill_and_a_restart_leave_the_others_running,
           the_process_ends_with_its_last_agent_and_comes_back_with_the_first,
           killing_an_agent_that_hangs_frees_the_others_within_seconds,
           the_deadline_is_for_each_turn_and_not_for_all_together,
           three_failures_with_no_turn_in_hand_mark_all_of_its_agents_down,
           a_program_that_cannot_host_is_named_with_the_remedy)
