#include "experiments/tournament/verdict.h"

#include "experiments/batch/run_output.h"

#include <inttypes.h>
#include <sys/wait.h>

/* An opponent can bring these about, as by sending requests that are all answered. So they decide nothing. */
static bool counts(const fault_t *fault)
{
    return fault->kind != FAULT_KIND_REPORT_REFUSED && fault->kind != FAULT_KIND_MAIL_DROPPED;
}

static const fault_t *first_fault(const link_summary_t *summary)
{
    const fault_t *first = NULL;
    for (size_t i = 0; i < summary->faults.count; i++) {
        const fault_t *fault = &summary->faults.items[i];
        first = counts(fault) && (!first || fault->tick < first->tick) ? fault : first;
    }
    return first;
}

/* Only the tick of the first fault matters: the match is over then, and later faults may follow from it. */
static void find_forfeits(arena_t *arena, const scoring_t *scoring, const link_summary_t *summary, int64_t tick,
                          league_side_t sides[2])
{
    for (size_t i = 0; i < summary->faults.count; i++) {
        const fault_t *fault = &summary->faults.items[i];
        size_t side = scoring_side_of(scoring, fault->agent);
        if (counts(fault) && fault->tick == tick && side != NO_SIDE && !sides[side].forfeit) {
            sides[side].forfeit = arena_format(arena, "at tick %" PRId64 ", %s", tick, fault->text);
        }
    }
    sides[0].won = sides[1].forfeit && !sides[0].forfeit;
    sides[1].won = sides[0].forfeit && !sides[1].forfeit;
}

/* For a game that ran out of ticks. Whom the world awaits in the last tick would not do: that may be an honest player
 * whose move has only just come, and a staller could move just before it. */
static bool find_staller(arena_t *arena, const link_summary_t *summary, league_side_t sides[2])
{
    const int64_t *held_up = summary->ticks_held_up.items;
    for (size_t side = 0; side < summary->ticks_held_up.count; side++) {
        if (held_up[side] - held_up[1 - side] > summary->ticks / 10) {
            sides[side].forfeit = arena_format(
                arena, "at tick %" PRId64 ", time ran out, and it had held the game up for %" PRId64 " ticks",
                summary->ticks, held_up[side]);
            return sides[1 - side].won = true;
        }
    }
    return false;
}

static void add_warnings(const scoring_t *scoring, const link_summary_t *summary, league_side_t sides[2])
{
    for (size_t i = 0; i < summary->faults.count; i++) {
        const fault_t *fault = &summary->faults.items[i];
        size_t side = scoring_side_of(scoring, fault->agent);
        if (!counts(fault) && side != NO_SIDE && !sides[side].warning) {
            sides[side].warning = fault->text;
        }
    }
}

static void add_cpu(const scoring_t *scoring, const link_summary_t *summary, league_side_t sides[2])
{
    for (size_t i = 0; i < summary->cpu_s.count; i++) {
        size_t side = scoring_side_of(scoring, summary->cpu_s.names[i]);
        if (side != NO_SIDE) {
            sides[side].has_cpu_s = true;
            sides[side].cpu_s += summary->cpu_s.items[i];
        }
    }
}

league_result_t verdict_of(arena_t *arena, const scoring_t *scoring, const link_summary_t *summary, int wait_status,
                           const char *written)
{
    if (summary && summary->interrupted) {
        return (league_result_t){.error = "it was interrupted"};
    }
    if (!summary || WIFSIGNALED(wait_status) || (WEXITSTATUS(wait_status) != 0 && summary->faults.count == 0)) {
        return (league_result_t){.error = run_output_error(arena, summary, wait_status, written)};
    }
    league_side_t sides[2] = {{0}};
    add_warnings(scoring, summary, sides);
    add_cpu(scoring, summary, sides);
    const fault_t *fault = first_fault(summary);
    problem_t problem;
    if (fault) {
        find_forfeits(arena, scoring, summary, fault->tick, sides);
        if (!sides[0].forfeit && !sides[1].forfeit) {
            return (league_result_t){.error = fault->text};
        }
    } else if (!find_staller(arena, summary, sides) && !scoring_judge(scoring, &summary->metrics, sides, &problem)) {
        return (league_result_t){.error = arena_string(arena, problem.text)};
    }
    return (league_result_t){.ticks = summary->ticks, .digest = summary->digest, .first = sides[0], .second = sides[1]};
}
