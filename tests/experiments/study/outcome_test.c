#include "experiments/study/outcome.h"
#include "support/literal.h"

#include <sys/wait.h>

START_TEST(an_agent_that_is_down_with_no_fault_leaves_a_run_data)
{
    arena_t arena = {0};
    outcome_t outcome = outcome_of(&arena, 0, "muster: a note\n{\"digest\": \"ab\", \"agents_down\": [\"a\"]}\n");
    ck_assert_ptr_null(outcome.result.error);
    ck_assert_str_eq(outcome.result.digest, "ab");
    arena_release(&arena);
}
END_TEST

START_TEST(a_fault_is_the_error_whatever_follows_the_summary)
{
    static const char written[] = "{\"digest\": \"ab\", \"faults\": [{\"kind\": \"mail-dropped\", \"agent\": \"a\", "
                                  "\"tick\": 2, \"text\": \"a lost mail\"}]}\nmuster: 1 fault\n";
    arena_t arena = {0};
    outcome_t outcome = outcome_of(&arena, W_EXITCODE(1, 0), written);
    ck_assert_str_eq(outcome.result.error, "a lost mail");
    ck_assert(!outcome.was_disturbed);
    arena_release(&arena);
}
END_TEST

START_TEST(only_an_unplanned_restart_calls_for_another_try)
{
    arena_t arena = {0};
    ck_assert_ptr_null(outcome_of(&arena, 0, "{\"digest\": \"ab\", \"restarts\": 2}\n").result.error);
    outcome_t outcome = outcome_of(&arena, 0, "{\"digest\": \"ab\", \"restarts\": 2, \"unplanned_restarts\": 1}\n");
    ck_assert(outcome.was_disturbed);
    ck_assert_ptr_nonnull(outcome.result.error);
    arena_release(&arena);
}
END_TEST

START_TEST(a_run_that_was_cut_short_or_gave_no_summary_is_no_data)
{
    arena_t arena = {0};
    ck_assert_str_eq(outcome_of(&arena, 0, "{\"digest\": \"ab\", \"interrupted\": true}\n").result.error,
                     "it was interrupted");
    ck_assert_str_eq(outcome_of(&arena, W_EXITCODE(1, 0), "one\nmuster: two\n").result.error, "two");
    ck_assert_str_eq(outcome_of(&arena, 0, "").result.error, "it gave no summary");
    arena_release(&arena);
}
END_TEST

UNIT_TESTS(an_agent_that_is_down_with_no_fault_leaves_a_run_data, a_fault_is_the_error_whatever_follows_the_summary,
           only_an_unplanned_restart_calls_for_another_try, a_run_that_was_cut_short_or_gave_no_summary_is_no_data)
