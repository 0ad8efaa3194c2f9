#include "experiments/tournament/verdict.h"
#include "support/literal.h"

#include <muster/alloc.h>
#include <muster/bind.h>
#include <sys/wait.h>

#define LEAD "metrics: {score: {red: 2, blue: 1}, reports: {score: 9}"
#define DOWN(agent, tick) "{kind: agent-down, agent: " agent ", tick: " #tick ", text: down}"

static const struct {
    const char *summary;
    const char *expected; /* for each side: Won, Forfeit or neither; or NULL for no result */
} cases[] = {
    {LEAD "}", "W-"},
    {LEAD ", draw: true}", "--"},
    {LEAD ", winner: null}", "W-"},
    {LEAD ", winner: blue}", "-W"},
    {LEAD ", winner: b-12}", "-W"},
    {LEAD ", winner: a-3}", "--"},
    {LEAD ", winner: nobody}", NULL},
    {LEAD ", winner: 1}", NULL},
    {"metrics: {score: {red: 2, blue: 2}}", "--"},
    {"metrics: {score: {red: 2}}", NULL},
    {LEAD "}, ticks: 1000, ticks_held_up: [101, 0]", "FW"},
    {LEAD "}, ticks: 1000, ticks_held_up: [100, 0]", "W-"},
    {LEAD "}, ticks: 1000, ticks_held_up: [500, 450]", "W-"},
    {LEAD ", winner: blue}, ticks: 1000, ticks_held_up: [3, 900]", "WF"},
    {LEAD "}, ticks: 1000, ticks_held_up: [900, 0], faults: [" DOWN("b-2", 999) "]", "WF"},
    {LEAD "}, interrupted: true", NULL},
    {LEAD "}, faults: [" DOWN("a-1", 5) "]", "FW"},
    {LEAD "}, faults: [" DOWN("a-1", 5) ", " DOWN("b-2", 4) "]", "WF"},
    {LEAD "}, faults: [" DOWN("a-1", 5) ", " DOWN("b-2", 5) "]", "FF"},
    {LEAD "}, faults: [" DOWN("a-3", 4) ", " DOWN("b-2", 5) "]", NULL},
    {LEAD "}, faults: [" DOWN("a-3", 6) ", " DOWN("b-2", 5) "]", "WF"},
    {LEAD "}, faults: [{kind: report-refused, agent: a-1, tick: 1, text: full}]", "W-"},
    {LEAD "}, faults: [{kind: mail-dropped, agent: a-1, tick: 1, text: full}]", "W-"},
};

/* a-3 is an entry of its own, and of neither side. */
START_TEST(a_match_goes_to_the_first_forfeit_and_else_to_the_worlds_result)
{
    arena_t arena = {0};
    link_prepared_t start = {.scenario = literal_sent(&arena, "{agents: {a: {team: red}, b: {team: blue}, a-3: {}}}"),
                             .entries = {(link_planned_entry_t[]){{.name = "a"}, {.name = "b"}, {.name = "a-3"}}, 3}};
    scoring_t scoring = {&start, {"a", "b"}, {"score.red", "score.blue"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        value_t written = literal_sent(&arena, arena_format(&arena, "{%s}", cases[i].summary));
        const link_summary_t *summary = bind_value(&arena, LINK_SUMMARY_TYPE, &written);
        league_result_t result = verdict_of(&arena, &scoring, summary, W_EXITCODE(summary->faults.count > 0, 0), "");
        const char *found = arena_format(&arena, "%c%c",
                                         result.first.won       ? 'W'
                                         : result.first.forfeit ? 'F'
                                                                : '-',
                                         result.second.won       ? 'W'
                                         : result.second.forfeit ? 'F'
                                                                 : '-');
        ck_assert_msg(cases[i].expected ? !result.error && strcmp(found, cases[i].expected) == 0 : result.error != NULL,
                      "%s gives %s", cases[i].summary, result.error ? result.error : found);
    }
    arena_release(&arena);
}
END_TEST

UNIT_TESTS(a_match_goes_to_the_first_forfeit_and_else_to_the_worlds_result)
