#include "tests/fixture.h"

#include <muster/alloc.h>
#include <muster/names.h>

#define LEAST_RULES \
    "{version: 1, reactive: {a: {mode: defending, action: chase}, b: {mode: attacking, action: run}," \
    " c: {mode: carrying, action: run}, d: {mode: free, action: get_ball}, e: {mode: fallen, action: get_up}}}"
#define HEAD "version: 1\nworld: ball-game\nsettings: {rules: " LEAST_RULES "}\nagents:\n"
#define RED " red: {role: player, team: red}\n"
#define BLUE " blue: {role: player, team: blue}\n"
#define REFEREE " referee: {role: referee}\n"

START_TEST(a_cast_needs_two_teams_and_one_referee)
{
    static const char *const cases[][2] = {
        {HEAD RED BLUE, "a match needs a referee"},
        {HEAD RED REFEREE, "the team blue has no player"},
        {HEAD RED BLUE " referee: {role: referee, count: 2}", "test.yaml:7: agents.referee: a match has one referee"},
        {HEAD RED BLUE REFEREE " x: {role: player, team: green}", "test.yaml:8: agents.x: a player's team is red or"},
        {HEAD RED BLUE REFEREE " x: {role: player, team: red, count: 200}", "at most 200 players"},
        {HEAD RED BLUE REFEREE " x: {role: fan, external: true, fill: true}", "no places for a \"fan\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        problem_t problem;
        ck_assert_ptr_null(rehearsal_try(&ball_game_world, NULL, cases[i][0], &problem));
        assert_contains(problem.text, cases[i][1]);
    }
}
END_TEST

START_TEST(a_faulty_change_is_refused_with_its_path_and_changes_nothing)
{
    static const char *const cases[][2] = {
        {"rules.reactive.defensive_1.links.jyo: U", "links.jyo: unknown emotion \"jyo\" (did you mean \"joy\"?)"},
        {"rules.reactive.defensive_1.links: {joy: U, Joy: D}", "links.Joy: it is given twice"},
        {"rules.reactive.defensive_1.action: throw", "the mode \"defending\" has no action \"throw\""},
        {"rules.reactive.neutral_1.strength: 0", "the mode \"fallen\" needs a rule"},
        {"rules.reactive: {}", "settings.rules.reactive: the mode \"defending\" needs a rule"},
        {"rules.definitions.near: '3'", "definitions.near: the name \"near\" is taken"},
        {"rules.definitions.ahead: ahead", "definitions.ahead: column 1: a cycle"},
        {"rules.emotions: {joy: {}, JOY: {}}", "emotions.JOY: it is given twice"},
        {"rules.reactive.neutral_1.when: near > far", "the mode \"fallen\" needs a rule that can fire"},
        {"rules.reactive.neutral_1.action: nothing", "the action \"get_up\" needs a rule"},
        {"rules.reactive.neutral_2.when: false", "the action \"get_ball\" needs a rule"},
        {"rules.emotion_rules: {a: {event: goal}, A: {event: goal}}", "emotion_rules.a: it is given twice"},
        {"rules.emotion_rules.emotion_5.opponents.fear: 1", "emotion_5.opponents.fear: unknown emotion"},
        {"rules.contagion.shared_joy.range: midle", "shared_joy.range: column 1: unknown name \"midle\""},
        {"rules.contagion.shared_joy.range: to_ball", "expected a band or a fixed distance"},
        {"rules.contagion.shared_joy.moves: fear", "shared_joy.moves: unknown emotion"},
        {"team_rules.blue: {version: 1, reactive: {}}", "settings.team_rules.blue.reactive: the mode"},
        {"bands.far: 16", "settings.bands: far, 16, must be beyond mid_far, 16"},
        {"team_size: 3", "cannot change during a run"},
    };
    rehearsal_t *run = FIXTURE_MATCH("ball-game-contagion", "settings.team_size=2");
    rehearsal_t *twin = rehearsal_fork(run);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        problem_t problem;
        ck_assert(!muster_engine_apply(run->engine, arena_format(&run->arena, "{set: {settings.%s}}", cases[i][0]),
                                       &problem));
        assert_contains(problem.text, cases[i][1]);
    }
    rehearsal_run(run, 100);
    rehearsal_run(twin, 100);
    ck_assert(muster_engine_digest(run->engine) == muster_engine_digest(twin->engine));
    rehearsal_destroy(&twin);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_live_rule_takes_effect_and_the_counts_keep_to_their_names)
{
    rehearsal_t *run = FIXTURE_MATCH("ball-game", "settings.team_size=1");
    rehearsal_run(run, 10);
    rehearsal_apply(run, "{set: {settings.rules.reactive.added_go_to_ball.strength: 0,"
                         " settings.rules.reactive.idle: {mode: free, action: nothing}}}");
    rehearsal_run(run, 20);
    ck_assert_double_eq(rehearsal_measure(run, "rules.added_go_to_ball"), 2);
    ck_assert_double_eq(rehearsal_measure(run, "rules.idle"), 4);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_gap_in_the_rules_shows_in_the_metrics_and_the_match_still_ends)
{
    rehearsal_t *run = FIXTURE_MATCH("ball-game", "settings.team_size=1", "settings.duration_s=5",
                                     "settings.team_rules.blue=!include " WORLD_ROOT "/rules/paper.yaml",
                                     "settings.rules.reactive.added_go_to_ball.strength=0");
    rehearsal_run(run, 20);
    ck_assert_double_eq(rehearsal_measure(run, "teams.red.unmatched"), 2);
    ck_assert_double_eq(rehearsal_measure(run, "teams.blue.unmatched"), 0);
    rehearsal_run(run, 200);
    assert_value(rehearsal_metric(run, "period"), "over");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_live_change_may_be_spelt_as_in_the_file)
{
    rehearsal_t *run = FIXTURE_MATCH("ball-game-contagion", "settings.team_size=1");
    rehearsal_apply(run, "{set: {settings.rules.contagion.shared_joy.range: 7.5,"
                         " settings.rules.reactive.neutral_1: {Mode: FALLEN, action: get_up, links: {joy: D}}}}");
    const rules_t *rules = &fixture_game(run)->settings->rules;
    size_t shared_joy = names_find(rules->contagion.names, rules->contagion.count, "shared_joy");
    size_t neutral_1 = names_find(rules->reactive.names, rules->reactive.count, "neutral_1");
    ck_assert_str_eq(rules->contagion.items[shared_joy].range, "7.5");
    ck_assert_int_eq(rules->reactive.items[neutral_1].links.items[0], LINK_KIND_D);
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(a_live_change_may_be_spelt_as_in_the_file, a_cast_needs_two_teams_and_one_referee,
           a_faulty_change_is_refused_with_its_path_and_changes_nothing,
           a_live_rule_takes_effect_and_the_counts_keep_to_their_names,
           a_gap_in_the_rules_shows_in_the_metrics_and_the_match_still_ends)
