#include "tests/fixture.h"

#define FEAR "settings.rules.emotions.fear={upper: 0.1}"
#define FRIGHT "settings.rules.emotion_rules.fright={event: throw_succeeded, opponents: {fear: 0.2}}"
#define FLIGHT "settings.rules.reactive.defensive_5.links.fear=U"
#define NUMB "settings.rules.emotion_rules={}"

/* Plays 20 s, and ends the rehearsal. Equal sums mean that everybody was in the same place at every tick. */
static double course_of(rehearsal_t *run)
{
    double sum = 0;
    for (int tick = 1; tick <= 400; tick++) {
        rehearsal_run(run, 1);
        for (size_t i = 0; i < fixture_game(run)->count; i++) {
            sum += vec2_dot(fixture_game(run)->state.players.items[i].at, (vec2_t){tick, (double)i});
        }
    }
    rehearsal_destroy(&run);
    return sum;
}

START_TEST(a_rule_fires_in_proportion_to_its_strength)
{
    enum { CHOICES = 2000 };
    rehearsal_t *run = FIXTURE_MATCH("ball-game", "settings.team_size=1", "settings.decision_s=0",
                                     "settings.rules.reactive.added_go_to_ball.action=nothing",
                                     "settings.rules.reactive.idle={mode: free, action: nothing, strength: 3}");
    rehearsal_run(run, CHOICES / 2);
    double idle = rehearsal_measure(run, "rules.idle");
    ck_assert_double_eq(idle + rehearsal_measure(run, "rules.added_go_to_ball"), CHOICES);
    ck_assert_double_eq_tol(idle, 0.75 * CHOICES, 3 * sqrt(CHOICES * 0.75 * 0.25));
    const value_t *intention = value_get(rehearsal_memory(run, "red-1"), "intention");
    assert_value(value_get(intention, "matching"), "{added_go_to_ball: 1.0, idle: 3.0}");
    ck_assert_ptr_nonnull(value_get(value_get(intention, "matching"), value_get(intention, "fired")->text));
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_fourth_emotion_changes_play_once_it_has_a_rule_and_a_link)
{
    double plain = course_of(FIXTURE_MATCH("ball-game"));
    ck_assert(course_of(FIXTURE_MATCH("ball-game", FEAR, FRIGHT)) == plain);
    ck_assert(course_of(FIXTURE_MATCH("ball-game", FEAR, FLIGHT)) == plain);
    ck_assert(course_of(FIXTURE_MATCH("ball-game", FEAR, FRIGHT, FLIGHT)) != plain);
}
END_TEST

static rehearsal_t *cut_each_link(rehearsal_t *run)
{
    const rules_t *rules = &fixture_game(run)->settings->rules;
    const char *changes = "";
    for (size_t i = 0; i < rules->reactive.count; i++) {
        for (size_t j = 0; j < rules->reactive.items[i].links.count; j++) {
            changes = arena_format(&run->arena, "%s settings.rules.reactive.%s.links.%s: off,", changes,
                                   rules->reactive.names[i], rules->reactive.items[i].links.names[j]);
        }
    }
    rehearsal_apply(run, arena_format(&run->arena, "{set: {%s}}", changes));
    return run;
}

START_TEST(with_all_links_off_play_does_not_depend_on_the_emotions)
{
    double numb = course_of(FIXTURE_MATCH("ball-game", NUMB));
    ck_assert(course_of(cut_each_link(FIXTURE_MATCH("ball-game"))) == numb);
    ck_assert(course_of(FIXTURE_MATCH("ball-game-contagion", "settings.emotional=neither")) == numb);
    ck_assert(course_of(FIXTURE_MATCH("ball-game")) != numb);
}
END_TEST

START_TEST(a_team_plays_by_its_own_file)
{
    rehearsal_t *run = FIXTURE_MATCH("ball-game", "settings.team_rules.blue=!include " WORLD_ROOT "/rules/paper.yaml",
                                     "settings.team_rules.blue.reactive.added_go_to_ball.action=nothing",
                                     "settings.team_rules.blue.emotions.calm={}");
    rehearsal_run(run, 20);
    ck_assert_double_eq(vec2_distance(fixture_player(run, "blue-1")->at, fixture_player(run, "blue-1")->home), 0);
    ck_assert_double_gt(vec2_distance(fixture_player(run, "red-1")->at, fixture_player(run, "red-1")->home), 3);
    ck_assert_uint_eq(rehearsal_entity(run, "blue-1")->levels.count, 4);
    ck_assert_uint_eq(rehearsal_entity(run, "red-1")->levels.count, 3);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_player_has_a_turn_only_when_it_has_a_choice)
{
    rehearsal_t *run = FIXTURE_MATCH("ball-game", "settings.team_size=1", "settings.decision_s=1");
    int64_t before = muster_engine_message_count(run->engine);
    rehearsal_run(run, 20);
    enum { OUTLOOKS = 2, PLAYS = 2, STANDINGS = 2 };
    ck_assert_int_eq(muster_engine_message_count(run->engine) - before, OUTLOOKS + PLAYS + STANDINGS);
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(a_rule_fires_in_proportion_to_its_strength, a_fourth_emotion_changes_play_once_it_has_a_rule_and_a_link,
           with_all_links_off_play_does_not_depend_on_the_emotions, a_team_plays_by_its_own_file,
           a_player_has_a_turn_only_when_it_has_a_choice)
