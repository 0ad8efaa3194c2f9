#include "tests/fixture.h"

#include <muster/alloc.h>
#include <muster/names.h>

#define PAIRS "settings.team_size=2"

static void stage(rehearsal_t *run, const char *to, const char *event, const char *player, int times)
{
    for (int i = 0; i < times; i++) {
        rehearsal_apply(run, arena_format(&run->arena,
                                          "{send: {to: '%s', performative: inform, subject: incident,"
                                          " content: {event: %s, player: %s, team: %.*s}}}",
                                          to, event, player, (int)strcspn(player, "-"), player));
    }
}

static double level(rehearsal_t *run, const char *player, const char *emotion)
{
    return value_real_or(value_get(value_get(rehearsal_memory(run, player), "emotions"), emotion), NAN);
}

static void assert_feels(rehearsal_t *run, const char *player, const double *expected)
{
    static const char *const emotions[] = {"joy", "pride", "appreciation"};
    for (size_t i = 0; i < COUNT_OF(emotions); i++) {
        ck_assert_double_eq(level(run, player, emotions[i]), expected[i]);
        const entity_t *entity = rehearsal_entity(run, player);
        size_t shown = names_find(entity->levels.names, entity->levels.count, emotions[i]);
        ck_assert_double_eq(entity->levels.items[shown], expected[i]);
    }
}

START_TEST(each_emotion_rule_moves_whom_the_paper_says)
{
    static const struct {
        const char *event;
        double own[3], teammate[3], opponent[3];
    } rows[] = {
        {"throw_succeeded", {0.2}, {0.1, 0.1}},
        {"throw_failed", {-0.2}, {-0.1, -0.1}},
        {"tackle_succeeded", {0.2}, {0.1, 0.1}},
        {"tackle_failed", {-0.2}, {-0.1, -0.1}},
        {"goal", {0.2, 0.2, 0.2}, {0.1, 0.1, 0.1}, {-0.1, -0.1, -0.1}},
        {"pickup_succeeded", {0.2}, {0.1, 0.1}},
        {"pickup_failed", {-0.2}, {-0.1, -0.1}},
        {"escaped", {0.2, 0, 0.2}},
        {"brought_down", {-0.2, 0, -0.2}},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        rehearsal_t *run = FIXTURE_MATCH("ball-game", PAIRS);
        stage(run, ALL_PLAYERS, rows[i].event, "blue-1", 1);
        assert_feels(run, "blue-1", rows[i].own);
        assert_feels(run, "blue-2", rows[i].teammate);
        assert_feels(run, "red-1", rows[i].opponent);
        rehearsal_destroy(&run);
    }
}
END_TEST

START_TEST(an_emotion_stays_within_one_and_no_player_can_stage_an_incident)
{
    rehearsal_t *run = FIXTURE_MATCH("ball-game", PAIRS);
    stage(run, ALL_PLAYERS, "goal", "red-1", 12);
    rehearsal_say(run, "blue-2",
                  "[{performative: inform, receiver: blue-1, subject: incident,"
                  " content: {event: goal, player: blue-1, team: blue}}]");
    assert_feels(run, "red-1", (double[]){1, 1, 1});
    assert_feels(run, "blue-1", (double[]){-1, -1, -1});
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_choice_says_what_its_rule_is_and_which_emotions_changed_it)
{
    rehearsal_t *run = FIXTURE_MATCH("ball-game", PAIRS, "settings.decision_s=0",
                                     "settings.rules.reactive.added_go_to_ball.links={joy: U, pride: D}");
    stage(run, ALL_PLAYERS, "goal", "red-1", 12);
    rehearsal_run(run, 3);
    const value_t *glad = value_get(rehearsal_memory(run, "red-1"), "intention");
    assert_value(glad,
                 "{mode: free, matching: {added_go_to_ball: 1.0}, fired: added_go_to_ball, when: 'to_ball > near',"
                 " strengthened_by: [high joy], weakened_by: [high pride], action: go_to_ball}");
    const value_t *sad = value_get(rehearsal_memory(run, "blue-1"), "intention");
    assert_value(value_get(sad, "strengthened_by"), "[low pride]");
    assert_value(value_get(sad, "weakened_by"), "[low joy]");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(an_emotion_decays_exponentially)
{
    rehearsal_t *run = FIXTURE_MATCH("ball-game", PAIRS, "settings.rules.emotions.joy.decay=0.5");
    stage(run, "red-1", "goal", "red-1", 4);
    rehearsal_run(run, 21); /* its third choice comes 1 s after the first */
    ck_assert_double_eq_tol(level(run, "red-1", "joy"), 0.8 * exp(-0.5), 1e-9);
    ck_assert_double_eq(level(run, "red-1", "pride"), 0.8);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_player_shows_an_emotion_once_as_it_passes_a_threshold)
{
    rehearsal_t *run = FIXTURE_MATCH("ball-game", PAIRS, "settings.run_speed=0.1");
    stage(run, "red-1", "throw_failed", "red-2", 3);
    rehearsal_run(run, 10);
    ck_assert_uint_eq(rehearsal_count(run, NULL, NULL, "display"), 0);
    stage(run, "red-1", "throw_failed", "red-1", 1);
    rehearsal_run(run, 30);
    ck_assert_uint_eq(rehearsal_count(run, NULL, NULL, "display"), 1);
    const display_t *display = as_display(rehearsal_last(run, "red-1", "inform", "display"));
    ck_assert_str_eq(display->emotion, "joy");
    ck_assert_int_eq(display->extreme, EXTREME_LOW);
    assert_feels(run, "red-2", (double[3]){0});
    rehearsal_destroy(&run);
}
END_TEST

/* red-1 shows its joy. The players called 2 are within the range of 12 m, and those called 3 just beyond it. */
static rehearsal_t *show_joy(const char *event, const char *override)
{
    rehearsal_t *run = FIXTURE_MATCH("ball-game-contagion", "settings.team_size=3", override);
    fixture_place(run, "red-1", -20, 0);
    fixture_place(run, "red-2", -20, 12);
    fixture_place(run, "red-3", -20, -12.1);
    fixture_place(run, "blue-2", -8, 0);
    fixture_place(run, "blue-3", -32.1, 0);
    stage(run, "red-1", event, "red-1", 2);
    rehearsal_run(run, 1);
    return run;
}

START_TEST(a_teammates_emotion_is_caught_within_range)
{
    rehearsal_t *run = show_joy("throw_succeeded", NULL);
    assert_feels(run, "red-1", (double[3]){0.4});
    assert_feels(run, "red-2", (double[3]){0.1});
    assert_feels(run, "red-3", (double[3]){0});
    rehearsal_destroy(&run);
    run = show_joy("throw_failed", "settings.rules.contagion.shared_joy.moves=pride");
    assert_feels(run, "red-2", (double[3]){0, -0.1});
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(an_opponents_emotion_has_the_opposite_effect_within_range)
{
    rehearsal_t *run = show_joy("throw_succeeded", NULL);
    assert_feels(run, "blue-2", (double[3]){-0.1});
    assert_feels(run, "blue-3", (double[3]){0});
    rehearsal_destroy(&run);
    run = show_joy("throw_failed", NULL);
    assert_feels(run, "blue-2", (double[3]){0.1});
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(emotions_outlast_a_change_of_rules_and_a_restart_but_not_a_fresh_one)
{
    rehearsal_t *run = FIXTURE_MATCH("ball-game", PAIRS);
    stage(run, ALL_PLAYERS, "escaped", "red-1", 1);
    rehearsal_apply(run, "{set: {settings.rules.emotions: {fear: {}, appreciation: {}, pride: {}, joy: {}}}}");
    ck_assert_double_eq(rehearsal_measure(run, "teams.red.emotions.joy"), 0.1);
    rehearsal_apply(run, "{kill: red-1}");
    rehearsal_apply(run, "{restart: red-1}");
    rehearsal_run(run, 2);
    assert_value(value_get(rehearsal_memory(run, "red-1"), "emotions"),
                 "{appreciation: 0.2, joy: 0.2, pride: 0.0, fear: 0.0}");
    rehearsal_apply(run, "{restart: red-1, fresh: true}");
    rehearsal_run(run, 2);
    ck_assert_double_eq(rehearsal_measure(run, "teams.red.emotions.joy"), 0);
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(each_emotion_rule_moves_whom_the_paper_says, an_emotion_stays_within_one_and_no_player_can_stage_an_incident,
           a_choice_says_what_its_rule_is_and_which_emotions_changed_it, an_emotion_decays_exponentially,
           a_player_shows_an_emotion_once_as_it_passes_a_threshold, a_teammates_emotion_is_caught_within_range,
           an_opponents_emotion_has_the_opposite_effect_within_range,
           emotions_outlast_a_change_of_rules_and_a_restart_but_not_a_fresh_one)
