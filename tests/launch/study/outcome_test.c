#include "launch/study/outcome.h"
#include "support/literal.h"

START_TEST(an_agent_that_is_down_spoils_a_run_unless_an_event_left_it_so)
{
    static const char written[] = "muster: a note\n{\"ticks\": 9, \"digest\": \"ab\", \"agents_down\": [\"a\"]}\n";
    arena_t arena = {0};
    trial_t trial = {.events = literal_sent(&arena, "[{tick: 2, kill: a}]")};
    ck_assert_str_eq(outcome_of(&arena, &trial, 0, written).digest, "ab");
    trial.events = literal_sent(&arena, "[{tick: 4, restart: a}, {tick: 2, kill: a}, {tick: 5, kill: b}]");
    ck_assert_str_eq(outcome_of(&arena, &trial, 0, written).error, "a crashed for good");
    arena_release(&arena);
}
END_TEST

START_TEST(a_run_that_a_signal_cut_short_is_no_data)
{
    arena_t arena = {0};
    written_result_t result = outcome_of(&arena, &(trial_t){0}, 0, "{\"ticks\": 3, \"interrupted\": true}\n");
    ck_assert_str_eq(result.error, "it was interrupted");
    arena_release(&arena);
}
END_TEST

UNIT_TESTS(an_agent_that_is_down_spoils_a_run_unless_an_event_left_it_so, a_run_that_a_signal_cut_short_is_no_data)
