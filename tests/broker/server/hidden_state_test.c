#include "harness.h"

#include <muster/alloc.h>

#define PAIR "agents: {leaky: {role: talker}, honest: {role: talker}}"

static void assert_one_fault(deployment_t *run, const char *start)
{
    ck_assert_uint_eq(stop(run)->faults.count, 1);
    assert_contains(faults(run), start);
}

START_TEST(another_answer_from_the_new_process_is_a_fault)
{
    static const quirk_kind_t kinds[] = {QUIRK_COUNTS_TURNS, QUIRK_KEEPS_FIRST_TICK, QUIRK_THROWS_DICE};
    for (size_t i = 0; i < 2 * COUNT_OF(kinds); i++) {
        deployment_t *run = start(PAIR, (quirk_t){kinds[i / 2], "leaky"});
        step(run, 5);
        if (i % 2) {
            change(run, "restart: honest");
            change(run, "restart: leaky");
        } else {
            kill_process(run, "honest");
            kill_process(run, "leaky");
        }
        step(run, 5);
        assert_one_fault(run,
                         "hidden-state of leaky at 5: leaky keeps state outside its memory: given its turn of tick "
                         "4 again, memory.odd");
        deployment_destroy(&run);
    }
}
END_TEST

START_TEST(new_settings_for_another_agent_do_not_spare_it)
{
    deployment_t *run = start(PAIR, (quirk_t){QUIRK_KEEPS_FIRST_TICK, "leaky"});
    step(run, 5);
    change(run, "set: {agents.honest.settings.mood: 2}");
    kill_process(run, "leaky");
    step(run, 5);
    assert_one_fault(run, "hidden-state of leaky");
    deployment_destroy(&run);
}
END_TEST

START_TEST(only_the_culprit_in_a_shared_process_is_named)
{
    deployment_t *run = start(ONE("own", "count: 4, per_process: all"), (quirk_t){QUIRK_THROWS_DICE, "own-3"});
    step(run, 3);
    kill_process(run, "own.1-4");
    step(run, 3);
    assert_one_fault(run, "hidden-state of own-3");
    deployment_destroy(&run);
}
END_TEST

START_TEST(a_recovery_that_goes_another_way_names_the_first_agent_to_differ)
{
    deployment_t *run = start("agents: {ann: {role: talker}, gambler: {role: talker}, zoe: {role: talker}}",
                              (quirk_t){QUIRK_THROWS_DICE, "gambler", 3});
    disk_block_checkpoints(&run->disk, true);
    step(run, 5);
    kill_environment(run);
    kill_environment(run);
    assert_one_fault(run, "recovery-differs of gambler at 3: after a recovery the run has another digest");
    deployment_destroy(&run);
}
END_TEST

START_TEST(a_turn_that_was_under_way_when_the_environment_died_cannot_count_twice_unseen)
{
    deployment_t *run = start(ONE("leaky", ""), (quirk_t){QUIRK_SLOW, .seconds = HUGE_VAL});
    ask(run, "{command: resume}");
    await(run, run->supervisor.quirk.shown);
    environment_kill(&run->environment);
    end_quirk(run);
    run->supervisor.quirk.kind = QUIRK_COUNTS_TURNS;
    step(run, 5);
    assert_one_fault(run, "hidden-state of leaky");
    deployment_destroy(&run);
}
END_TEST

START_TEST(a_resumed_snapshot_is_checked_too)
{
    deployment_t *run = start(ONE("leaky", ""), (quirk_t){QUIRK_COUNTS_TURNS});
    step(run, 5);
    deployment_t *resumed =
        deployment_new(environment_broker(&run->environment), (link_setup_t){.paused = true}, run->time);
    resumed->supervisor.quirk = run->supervisor.quirk;
    step(resumed, 4);
    assert_one_fault(resumed, "hidden-state of leaky");
    deployment_destroy(&resumed);
    deployment_destroy(&run);
}
END_TEST

START_TEST(an_agent_that_is_not_deterministic_is_exempt)
{
    deployment_t *run = start(ONE("gambler", "deterministic: false"), (quirk_t){QUIRK_THROWS_DICE});
    step(run, 3);
    kill_process(run, "gambler");
    step(run, 3);
    kill_environment(run);
    step(run, 3);
    ck_assert_uint_eq(stop(run)->faults.count, 0);
    deployment_destroy(&run);
}
END_TEST

START_TEST(new_settings_and_a_fresh_restart_are_no_hidden_state)
{
    deployment_t *run = start(PAIR, (quirk_t){0});
    step(run, 3);
    change(run, "set: {agents.honest.settings.mood: 2}");
    kill_process(run, "honest");
    step(run, 3);
    change(run, "restart: honest, fresh: true");
    step(run, 3);
    ck_assert_uint_eq(stop(run)->faults.count, 0);
    deployment_destroy(&run);
}
END_TEST

UNIT_TESTS(another_answer_from_the_new_process_is_a_fault, new_settings_for_another_agent_do_not_spare_it,
           only_the_culprit_in_a_shared_process_is_named,
           a_recovery_that_goes_another_way_names_the_first_agent_to_differ,
           a_turn_that_was_under_way_when_the_environment_died_cannot_count_twice_unseen,
           a_resumed_snapshot_is_checked_too, an_agent_that_is_not_deterministic_is_exempt,
           new_settings_and_a_fresh_restart_are_no_hidden_state)
