#include "experiments/study/outcome.h"

#include "experiments/batch/run_output.h"

#include <string.h>

/* The summary only counts them, and the first is in a notice. */
static const char *first_ill_typed(arena_t *arena, const char *written)
{
    const char *within = strstr(written, " sent an ill-typed message at tick ");
    if (!within) {
        return "its text is lost";
    }
    const char *line =
        run_output_last_line(arena, arena_copy(arena, written, (size_t)(strchrnul(within, '\n') - written)));
    const char *end = strstr(line, "; any more are only counted");
    return end ? arena_copy(arena, line, (size_t)(end - line)) : line;
}

outcome_t outcome_of(arena_t *arena, int wait_status, const char *written)
{
    const link_summary_t *summary = run_output_summary(arena, written);
    outcome_t outcome = {.result.error = run_output_error(arena, summary, wait_status, written),
                         .was_disturbed = summary && summary->unplanned_restarts > 0,
                         .summary = summary};
    if (summary && !outcome.result.error) {
        outcome.result =
            (written_result_t){.ticks = summary->ticks, .digest = summary->digest, .metrics = summary->metrics};
        outcome.result.ill_typed = summary->ill_typed > 0 ? first_ill_typed(arena, written) : NULL;
        outcome.result.has_calls = summary->has_calls;
        outcome.result.calls = summary->calls.made;
    }
    return outcome;
}
