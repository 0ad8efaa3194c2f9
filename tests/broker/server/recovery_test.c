#include "harness.h"

#include "broker/link/folder.h"

#include <muster/alloc.h>
#include <muster/file.h>

#define PAIR BESIDE_A_CHATTY_ONE("ann", "")
#define REQUEST "send: {to: ann, performative: request, subject: remark, content: {replies: 1}}"

static deployment_t *start_pair(bool has_checkpoints)
{
    deployment_t *run = start(PAIR, (quirk_t){0});
    disk_block_checkpoints(&run->disk, !has_checkpoints);
    return run;
}

START_TEST(acknowledged_commands_survive_the_environment)
{
    static const char *const events[] = {"kill: ann",
                                         "restart: ann",
                                         "set: {settings.stride: 3}",
                                         REQUEST,
                                         "restart: other, fresh: true",
                                         "add: {late: {role: talker}}"};
    for (int has_checkpoints = 0; has_checkpoints < 2; has_checkpoints++) {
        deployment_t *calm = start_pair(true);
        deployment_t *run = start_pair(has_checkpoints);
        for (size_t i = 0; i < COUNT_OF(events); i++) {
            change(calm, events[i]);
            step(calm, 3);
            change(run, events[i]);
            kill_environment(run);
            step(run, 3);
            kill_environment(run);
            ck_assert(value_equal(ask(run, "{command: status}"), ask(calm, "{command: status}")));
        }
        deployment_destroy(&calm);
        deployment_destroy(&run);
    }
}
END_TEST

START_TEST(pause_and_resume_survive_the_environment)
{
    for (int has_checkpoints = 0; has_checkpoints < 2; has_checkpoints++) {
        deployment_t *run = start_pair(has_checkpoints);
        ask(run, "{command: resume}");
        kill_environment(run);
        await(run, status(run, "tick")->integer >= 10);
        const value_t *tick = value_get(ask(run, "{command: pause}"), "tick");
        kill_environment(run);
        pass_time(run, 1);
        ck_assert(value_equal(status(run, "tick"), tick));
        assert_value(status(run, "paused"), "true");
        stop(run);
        assert_undisturbed(run, PAIR);
        deployment_destroy(&run);
    }
}
END_TEST

START_TEST(a_repeated_command_applies_once_and_has_the_same_reply)
{
    const char *send = "{id: the-request, command: change, event: {tick: 0, " REQUEST "}}";
    for (int has_checkpoints = 0; has_checkpoints < 2; has_checkpoints++) {
        deployment_t *run = start_pair(has_checkpoints);
        const value_t *first = NULL;
        for (int repeat = 0; repeat < 3; repeat++) {
            assert_value(ask(run, "{id: the-step, command: step, count: 5}"), "{tick: 5, paused: true}");
            const value_t *replies = ask(run, send);
            first = first ? first : replies;
            ck_assert(replies->count == 1 && value_equal(replies, first));
            if (repeat == 1) {
                kill_environment(run);
            }
        }
        assert_value(memory(run, "ann", "requests"), "1");
        deployment_destroy(&run);
    }
}
END_TEST

START_TEST(a_kill_during_a_recovery_cannot_undo_the_reply_to_a_send)
{
    deployment_t *run = start_pair(false);
    ck_assert_uint_eq(change(run, REQUEST)->count, 1);
    environment_kill(&run->environment);
    run->supervisor.quirk = (quirk_t){QUIRK_SLOW, "ann", .seconds = 1};
    change(run, "kill: ann");
    assert_value(memory(run, "ann", "requests"), "1");
    deployment_destroy(&run);
}
END_TEST

START_TEST(an_order_to_replace_a_process_survives_the_environment)
{
    deployment_t *run = start_pair(true);
    for (int restarts = 1; restarts <= 10; restarts++) { /* what is not flushed is lost only now and then */
        await(run, ps(run, "ann", "pid")->kind == VALUE_INT && run->supervisor.from_environment.count == 0);
        client_ask(&run->clients[1], arena_format(&run->clients[1].arena, "restart-%d", restarts),
                   "{command: change, event: {tick: 0, restart: ann}}");
        await(run, run->supervisor.from_environment.count > 0);
        kill_environment(run);
        await(run, run->clients[1].reply);
        ck_assert_int_eq(ps(run, "ann", "restarts")->integer, restarts);
    }
    deployment_destroy(&run);
}
END_TEST

START_TEST(a_crash_at_each_step_of_journal_and_checkpoint_loses_nothing)
{
    int64_t crashes = 0;
    for (bool has_crashed = true; has_crashed; crashes += has_crashed) {
        deployment_t *run = start_pair(true);
        step(run, 3);
        pass_time(run, 1);
        run->disk.crash_site = CRASH_IN_FILE;
        run->disk.crash_countdown = crashes + 1;
        assert_value(ask(run, "{command: step, count: 3}"), "{tick: 6, paused: true}");
        has_crashed = run->disk.crash_countdown == 0;
        run->disk.crash_countdown = 0;
        ck_assert_int_eq(stop(run)->restarts, has_crashed);
        assert_undisturbed(run, PAIR);
        deployment_destroy(&run);
    }
    ck_assert_int_ge(crashes, 8); /* before, within and after two writes; after the renaming; after the trimming */
}
END_TEST

START_TEST(a_torn_end_of_the_journal_is_dropped)
{
    for (int is_short = 0; is_short < 2; is_short++) {
        deployment_t *run = start_pair(false);
        step(run, 10);
        change(run, "kill: ann");
        environment_kill(&run->environment);
        const char *path = disk_path(&run->disk, FOLDER_JOURNAL);
        buffer_t journal = {0};
        problem_t problem;
        ck_assert(file_read(path, INT32_MAX, &journal, &problem));
        journal.data[journal.size - 1] ^= 1;
        journal.size -= is_short;
        ck_assert(file_replace(path, buffer_bytes(&journal), FILE_SCRATCH, &problem));
        buffer_release(&journal);
        assert_value(status(run, "agents_down"), "[]");
        change(run, "kill: other");
        kill_environment(run);
        assert_value(status(run, "tick"), "10");
        assert_value(status(run, "agents_down"), "[other]");
        deployment_destroy(&run);
    }
}
END_TEST

/* Or an environment that dies more often than it checkpoints would have ever more to make up. */
START_TEST(a_recovery_is_not_repeated_after_the_next_crash)
{
    deployment_t *run = start_pair(false);
    step(run, 30);
    environment_kill(&run->environment);
    disk_block_checkpoints(&run->disk, false);
    assert_value(status(run, "tick"), "30");
    int64_t turns = supervisor_process(&run->supervisor, "ann")->turn_count;
    ck_assert_int_ge(turns, 60);
    kill_environment(run);
    ck_assert_int_eq(supervisor_process(&run->supervisor, "ann")->turn_count, turns);
    deployment_destroy(&run);
}
END_TEST

START_TEST(the_answers_of_an_agent_that_is_not_deterministic_are_replayed)
{
    deployment_t *run = start(BESIDE_A_CHATTY_ONE("ann", "deterministic: false"), (quirk_t){QUIRK_THROWS_DICE, "ann"});
    disk_block_checkpoints(&run->disk, true);
    for (int crashes = 0; crashes < 2; crashes++) {
        step(run, 15);
        const value_t *before = ask(run, "{command: status}");
        const value_t *dice = memory(run, "ann", "odd");
        kill_environment(run);
        ck_assert(value_equal(ask(run, "{command: status}"), before));
        ck_assert(dice->kind == VALUE_INT && value_equal(memory(run, "ann", "odd"), dice));
    }
    ask(run, "{command: resume}");
    for (int crashes = 0; crashes < 3; crashes++) {
        pass_time(run, 0.002);
        kill_environment(run);
    }
    stop(run);
    ck_assert_str_eq(faults(run), "");
    deployment_destroy(&run);
}
END_TEST

UNIT_TESTS(acknowledged_commands_survive_the_environment, pause_and_resume_survive_the_environment,
           a_repeated_command_applies_once_and_has_the_same_reply,
           a_kill_during_a_recovery_cannot_undo_the_reply_to_a_send,
           an_order_to_replace_a_process_survives_the_environment,
           a_crash_at_each_step_of_journal_and_checkpoint_loses_nothing, a_torn_end_of_the_journal_is_dropped,
           a_recovery_is_not_repeated_after_the_next_crash,
           the_answers_of_an_agent_that_is_not_deterministic_are_replayed)
