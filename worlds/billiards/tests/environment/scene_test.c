#include "tests/fixture.h"

#include <string.h>

static controls_t controls_of(rehearsal_t *run)
{
    return billiards_world.stage.controls(fixture_game(run), &run->arena);
}

START_TEST(the_fixtures_follow_the_definitions)
{
    rehearsal_t *run = fixture_new(NULL);
    fixture_set(run,
                "settings.table.length: 5, settings.table.pocket_width: 0.2, settings.bumpers.post: [2, 0.5, 0.1]");
    ck_assert_double_eq(rehearsal_entity(run, "cloth")->look.size.x, 5);
    ck_assert_double_eq(rehearsal_entity(run, "pocket-4")->position.x, 2.5);
    ck_assert_double_eq(rehearsal_entity(run, "pocket-4")->look.size.x, 0.2);
    ck_assert_double_eq(rehearsal_entity(run, "spot-red_spot")->position.x, 5 - 0.324);
    ck_assert(rehearsal_entity(run, "bumper-post")->fixture && !rehearsal_entity(run, "red")->fixture);
    fixture_set(run, "settings.bumpers.post: null");
    ck_assert_ptr_null(rehearsal_entity(run, "bumper-post"));
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_contact_is_marked_with_its_exact_time_and_places)
{
    rehearsal_t *run = fixture_new(NULL);
    fixture_play(run, (setup_t){{1, 0}, {0.3, -0.6}, {2, 0}, 0, 2});
    moment_t moment = rehearsal_entity(run, "contact-1-1")->moment;
    ck_assert_double_eq_tol(moment.tick, 1 + 4 * 0.574279630, 1e-8);
    ck_assert_str_eq(moment.label, "white meets red");
    ck_assert_double_eq_tol(moment.places.items[0].x, 2 - 0.0525, 1e-12);
    ck_assert_str_eq(moment.places.names[1], "red");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(only_a_human_at_the_table_is_offered_a_move)
{
    rehearsal_t *run = fixture_new(NULL);
    ck_assert_uint_eq(controls_of(run).offers.count, 0);
    fixture_set(run, "agents.white.settings.kind: human");
    ck_assert_uint_eq(controls_of(run).offers.count, 1);
    fixture_begin(run, fixture_in_off);
    ck_assert_uint_eq(controls_of(run).offers.count, 0);
    fixture_finish(run);
    controls_t controls = controls_of(run);
    ck_assert_uint_eq(controls.offers.count, 2);
    ck_assert_str_eq(controls.offers.items[0].fields.items[0], "angle_deg");
    ck_assert_double_eq(controls.offers.items[0].max, 6);
    ck_assert_str_eq(controls.offers.items[1].subject, "placement");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(the_text_of_every_dial_can_be_set_as_it_is_shown)
{
    rehearsal_t *run = fixture_new("settings.bumpers.post=[2, 0.5, 0.1]", "settings.balls.red.at=[3, 0.1]", NULL);
    controls_t controls = controls_of(run);
    buffer_t changes = {0};
    for (const dial_t *dial = controls.dials.items; dial < controls.dials.items + controls.dials.count; dial++) {
        buffer_format(&changes, "%s: '%s', ", dial->path, dial->text);
    }
    assert_contains(buffer_text(&changes), "settings.scoring.cannon: 'hit_red && hit_opponent'");
    fixture_set(run, buffer_text(&changes));
    assert_lies_at(run, "red", 3, 0.1);
    buffer_release(&changes);
    rehearsal_destroy(&run);
}
END_TEST

static const dial_t *dial_at(rehearsal_t *run, const char *path)
{
    controls_t controls = controls_of(run);
    for (size_t i = 0; i < controls.dials.count; i++) {
        if (strcmp(controls.dials.items[i].path + strlen("settings."), path) == 0) {
            return &controls.dials.items[i];
        }
    }
    return NULL;
}

START_TEST(a_definition_is_unused_until_the_table_or_a_rule_depends_on_it)
{
    rehearsal_t *run = fixture_new(NULL);
    controls_t shipped = controls_of(run);
    for (size_t i = 0; i < shipped.dials.count; i++) {
        ck_assert_msg(!shipped.dials.items[i].unused, "%s", shipped.dials.items[i].path);
    }
    fixture_set(run,
                "settings.table.pocket_size: 0.2, settings.table.mouth: pocket_size / 2, settings.scoring.ends: 9");
    ck_assert(dial_at(run, "table.pocket_size")->unused && dial_at(run, "table.mouth")->unused);
    ck_assert(dial_at(run, "scoring.ends")->unused);
    fixture_set(run, "settings.table.pocket_width: mouth, settings.protocol.early: 'strokes > ends -> end_game()'");
    ck_assert(!dial_at(run, "table.pocket_size")->unused && !dial_at(run, "scoring.ends")->unused);
    ck_assert(dial_at(run, "protocol.early")->removable && !dial_at(run, "balls.red.at")->removable);
    fixture_set(run, "settings.scoring.Cannon_points: 7");
    ck_assert_ptr_null(dial_at(run, "scoring.Cannon_points"));
    ck_assert_double_eq(dial_at(run, "scoring.cannon_points")->value, 7);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(the_points_on_show_count_the_break_for_whoever_has_the_table)
{
    rehearsal_t *run = fixture_new(NULL);
    fixture_play(run, fixture_cannon);
    fixture_play(run, fixture_safety);
    fixture_play(run, fixture_pot_red);
    ck_assert_str_eq(billiards_scenery(fixture_game(run), &run->arena).score, "points.*");
    ck_assert_str_eq(rehearsal_metric(run, "turn")->text, "yellow");
    ck_assert_double_eq(rehearsal_measure(run, "points.white"), 2);
    ck_assert_double_eq(rehearsal_measure(run, "points.yellow"), 3);
    ck_assert_double_eq(rehearsal_measure(run, "score.yellow"), 0);
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(a_definition_is_unused_until_the_table_or_a_rule_depends_on_it,
           the_points_on_show_count_the_break_for_whoever_has_the_table, the_fixtures_follow_the_definitions,
           a_contact_is_marked_with_its_exact_time_and_places, only_a_human_at_the_table_is_offered_a_move,
           the_text_of_every_dial_can_be_set_as_it_is_shown)
