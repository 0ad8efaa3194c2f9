#include "tests/fixture.h"

static const char *const bad_changes[][2] = {
    {"settings.scoring.cannon_points: 1 + gain", "a cycle: gain -> cannon_points -> gain"},
    {"settings.scoring.cannon: hit_red && hit_oponent",
     "settings.scoring.cannon: column 12: unknown name \"hit_oponent\" (did you mean \"hit_opponent\"?)"},
    {"settings.scoring.cannon_points: 2 * / 3", "settings.scoring.cannon_points: column 5: unexpected \"/\""},
    {"settings.scoring.cannon_points: {a: 1}", "expected an expression"},
    {"settings.scoring.hit_red: 1", "the name \"hit_red\" is taken"},
    {"settings.scoring.gain: null", "unknown name \"gain\""},
    {"settings.table.friction: null", "settings.table: \"friction\" is missing"},
    {"settings.table.friction: 1", "friction must be from 0.001 to 0.99, and is 1"},
    {"settings.table.length: 4 + break", "settings.table.length: the table cannot depend"},
    {"settings.table.length: 3.2", "the red at [3.245, 0] is off the table"},
    {"settings.table.ball_diameter: 0.3", "overlaps the yellow"},
    {"settings.balls.red.at: [0.737, 0.1]", "settings.balls.red.at: the red at [0.737, 0.1] overlaps the yellow"},
    {"settings.balls.white.at: [1, 0.87]", "settings.balls.white.at: the white at [1, 0.87] is off the table"},
    {"settings.balls.red.at: brwn_spot", "did you mean \"brown_spot\"?"},
    {"settings.balls.red.at: [1]", "expected a spot's name or [x, y]"},
    {"settings.balls.red.colour: -1", "a colour must be from 0"},
    {"settings.bumpers.post: [3.2, 0, 0.1]", "the red at [3.245, 0] overlaps a bumper"},
    {"settings.spare_spots: [nowhere]", "unknown spot \"nowhere\""},
    {"settings.protocol.x: stopped", "settings.protocol.x: column 8: expected \"guard -> action\""},
    {"settings.protocol.x: stoped -> end_game()", "column 1: unknown name \"stoped\""},
    {"settings.protocol.x: stopped -> braek = 1", "column 12: \"braek\" is no variable (did you mean \"break\"?)"},
    {"settings.protocol.x: stopped -> break = 1 +", "column 23: the expression is incomplete"},
    {"settings.protocol.x: stopped -> end_game(); respot(red)", "column 24: expected respot(ball, spot)"},
    {"settings.protocol.x: 'stopped -> respot(red_spot, red)'", "column 19: \"red_spot\" is no ball"},
    {"settings.protocol.x: 'stopped -> respot_in_hand(cue, 0.5)'", "column 32: \"0.5\" is no spot"},
    {"settings.protocol.x: stopped -> endgame()", "column 12: unknown action \"endgame\""},
    {"settings.protocol.x: stopped ->", "column 11: expected \"variable = expression\""},
    {"agents.white.settings.kind: scripted", "a scripted player needs \"strokes\""},
    {"agents.white.settings: {kind: scripted, strokes: [{angle_deg: 0, speed: 7}, {angle_deg: 0, speed: 0}]}",
     "one of them with a speed above 0 and at most 6 m/s"},
    {"settings.table.frcition: 0.3", "nothing uses \"frcition\" (did you mean \"friction\"?)"},
    {"settings.scoring.canon_points: 5", "nothing uses \"canon_points\" (did you mean \"cannon_points\"?)"},
    {"settings.table.Cannon_points: 5", "nothing uses \"Cannon_points\" (did you mean \"cannon_points\"?)"},
    {"settings.scoring.cannon_points: 9, settings.table.width: 0.2", "off the table"},
};

START_TEST(a_bad_change_is_refused_with_its_place_and_the_game_goes_on_as_it_was)
{
    rehearsal_t *run = fixture_new(NULL);
    for (size_t i = 0; i < COUNT_OF(bad_changes); i++) {
        assert_contains(fixture_try(run, bad_changes[i][0]), bad_changes[i][1]);
    }
    assert_lies_at(run, "white", 0.737, -0.146);
    assert_lies_at(run, "yellow", 0.737, 0.146);
    assert_lies_at(run, "red", 3.245, 0);
    ck_assert_double_eq(fixture_play(run, fixture_cannon)->points, 2);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_name_may_resemble_another_if_it_is_used_or_watches_the_game_or_is_one_of_a_series)
{
    rehearsal_t *run = fixture_new("settings.scoring.bonus1=3", "settings.scoring.cannon_points=bonus1", NULL);
    ck_assert_pstr_eq(fixture_try(run, "settings.scoring.bonus2: 4, settings.scoring.cannons: cannon_run"), NULL);
    ck_assert_pstr_eq(fixture_try(run, "settings.table.widths: 2, settings.table.length: widths * width"), NULL);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_ball_moves_whenever_its_place_is_set_and_only_then)
{
    rehearsal_t *run = fixture_new(NULL);
    ck_assert_double_eq(fixture_play(run, fixture_cannon)->points, 2);
    vec3_t rest = rehearsal_entity(run, "white")->position;
    fixture_set(run, "settings.balls.white.colour: 255, settings.table.length: 4");
    assert_lies_at(run, "white", rest.x, rest.y);
    ck_assert_int_eq(rehearsal_entity(run, "white")->look.colour, 255);
    ck_assert_double_eq(fixture_play(run, fixture_cannon)->points, 2);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_redefinition_in_mid_shot_changes_the_result_of_that_shot)
{
    const struct {
        setup_t setup;
        const char *change;
        double before, after;
    } cases[] = {
        {fixture_cannon, "settings.scoring.cannon_points: 7", 2, 7},
        {fixture_pot_red, "settings.table.pocket_width: 0", 3, 0},
        {{{1.9, 0.3}, {0.3, -0.6}, {1.9, 0.6}, 90, 0.8}, "settings.table.pocket_width: 0.3", 0, 3},
        {fixture_cannon, "settings.balls.yellow.at: [3, 0.5]", 2, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rehearsal_t *run = fixture_new(NULL);
        ck_assert_double_eq(fixture_play(run, cases[i].setup)->points, cases[i].before);
        fixture_begin(run, cases[i].setup);
        rehearsal_run(run, 1);
        fixture_set(run, cases[i].change);
        ck_assert_double_eq(fixture_finish(run)->points, cases[i].after);
        rehearsal_destroy(&run);
    }
}
END_TEST

START_TEST(a_new_friction_acts_only_from_the_time_of_the_change)
{
    rehearsal_t *run = fixture_new(NULL);
    fixture_strike(run, 0, 1);
    rehearsal_run(run, 4);
    fixture_set(run, "settings.table.friction: 0.25");
    fixture_finish(run);
    assert_lies_at(run, "white", 0.737 + 0.5 / M_LN2 + (0.5 - 0.02) / (2 * M_LN2), -0.146);
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(a_bad_change_is_refused_with_its_place_and_the_game_goes_on_as_it_was,
           a_name_may_resemble_another_if_it_is_used_or_watches_the_game_or_is_one_of_a_series,
           a_ball_moves_whenever_its_place_is_set_and_only_then,
           a_redefinition_in_mid_shot_changes_the_result_of_that_shot,
           a_new_friction_acts_only_from_the_time_of_the_change)
