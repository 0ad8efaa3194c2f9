#include "common/file.h"
#include "concepts/scenario.h"
#include "environment/flags.h"
#include "support/literal.h"

static const char original[] = "{seed: 1, agents: {scout: {role: own, command: [python3, old.py]}}}";

/* Whether a fork puts the override into the scenario, and not among the live changes. */
static bool is_deployed(arena_t *arena, const char *override)
{
    value_t scenario = literal_sent(arena, original);
    value_t changes = value_map(NULL, 0);
    problem_t problem;
    ck_assert_msg(flags_apply(arena, (char *[]){"--set", (char *) override, NULL}, &scenario, &changes, &problem), "%s",
                  problem.text);
    return changes.count == 0;
}

/* A new key of an entry fails here until it is known whether a digest depends on it. */
START_TEST(a_fork_redeploys_by_every_key_that_does_not_shape_the_run)
{
    arena_t arena = {0};
    value_t shaping = literal_sent(&arena, "{role, team, count, fill, settings, deterministic, added_at}");
    for (size_t i = 0; i < AGENT_ENTRY_TYPE->count; i++) {
        const char *key = AGENT_ENTRY_TYPE->fields[i].key.text;
        ck_assert_msg(is_deployed(&arena, arena_format(&arena, "agents.scout.%s=1", key)) == !value_get(&shaping, key),
                      "%s", key);
    }
    ck_assert(is_deployed(&arena, "Agents.scout.COMMAND.1=new.py"));
    ck_assert(!is_deployed(&arena, "agents.scout.settings.command=go"));
    ck_assert(!is_deployed(&arena, "settings.agents.scout.command=go"));
    arena_release(&arena);
}
END_TEST

START_TEST(a_folder_in_a_flag_is_found_from_here_and_its_command_from_there)
{
    arena_t arena = {0};
    value_t scenario = literal_sent(&arena, original);
    char *overrides[] = {"--set", "agents.scout={role: own, folder: ., command: [sh, ../../../../../../../../bin/sh]}",
                         NULL};
    ck_assert(flags_apply(&arena, overrides, &scenario, NULL, &(problem_t){""}));
    ck_assert_str_eq(value_nearest(&scenario, "agents.scout.folder")->text, path_absolute(&arena, "."));
    ck_assert_str_eq(value_nearest(&scenario, "agents.scout.command.1")->text, "../../../../../../../../bin/sh");
    arena_release(&arena);
}
END_TEST

START_TEST(a_misspelt_entry_is_named_with_the_one_that_was_meant)
{
    arena_t arena = {0};
    value_t scenario = literal_sent(&arena, original);
    problem_t problem;
    ck_assert(!flags_apply(&arena, (char *[]){"--set", "agents.scuot.count=3", NULL}, &scenario, NULL, &problem));
    assert_contains(problem.text, "no entry \"scuot\" (did you mean \"scout\"?)");
    arena_release(&arena);
}
END_TEST

START_TEST(a_later_flag_of_a_fork_overrides_those_within_its_path)
{
    arena_t arena = {0};
    value_t scenario = literal_sent(&arena, original);
    value_t changes = value_map(NULL, 0);
    char *flags[] = {"--set", "radio.loss=1", "--set", "Radio={}", "--set", "radio.delay_ticks=2", NULL};
    ck_assert(flags_apply(&arena, flags, &scenario, &changes, &(problem_t){""}));
    assert_value(&changes, "{Radio: {}, radio.delay_ticks: 2}");
    arena_release(&arena);
}
END_TEST

UNIT_TESTS(a_later_flag_of_a_fork_overrides_those_within_its_path,
           a_fork_redeploys_by_every_key_that_does_not_shape_the_run,
           a_folder_in_a_flag_is_found_from_here_and_its_command_from_there,
           a_misspelt_entry_is_named_with_the_one_that_was_meant)
