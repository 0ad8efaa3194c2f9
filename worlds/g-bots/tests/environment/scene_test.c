#include "environment/gbots.h"
#include "tests/fixture.h"

static vec3_t end_of(const entity_t *line)
{
    return line->outline.items[line->outline.count - 1];
}

START_TEST(a_rock_lands_where_the_preview_of_the_throw_ends)
{
    rehearsal_t *run = fixture_new("agents.a.settings.kind=human");
    fixture_steer(run, "a", "{pick_up: 1, throw: 1, aim_deg: 135}", 16);
    const entity_t *preview = rehearsal_entity(run, "a:preview");
    double along = 8 / sqrt(2);
    double seconds = (along + sqrt(along * along + 2 * 8 * 0.4)) / 8;
    ck_assert_str_eq(preview->overlay, "trajectories");
    ck_assert_double_eq_tol(end_of(preview).x, -along * seconds, 0.02);
    fixture_steer(run, "a", "{aim_deg: 135}", 10);
    ck_assert_double_eq_tol(end_of(rehearsal_entity(run, "pebble:trajectory")).x, -along * seconds, 0.02);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(half_a_charge_is_half_a_ring)
{
    rehearsal_t *run = fixture_new(FIXTURE_AS_IT_IS);
    fixture_steer(run, "a", "{launch: 1}", 15);
    vec3_t end = end_of(rehearsal_entity(run, "a:launch-charge"));
    ck_assert(fabs(end.x) < 1e-6 && end.y < 0);
    ck_assert_double_eq_tol(rehearsal_entity(run, "a")->up.y, 1, 1e-9);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_look_changes_the_picture_and_not_the_run)
{
    rehearsal_t *plain = fixture_new(FIXTURE_AS_IT_IS);
    rehearsal_t *fancy = fixture_new("settings.rocks.pebble.look={shape: square, scale: 3, colour: 0x123456}");
    fixture_steer(plain, "a", "{drive: -1}", 15);
    fixture_steer(fancy, "a", "{drive: -1}", 15);
    const entity_t *pebble = rehearsal_entity(fancy, "pebble");
    ck_assert(pebble->look.shape == SHAPE_BOX && pebble->look.colour == 0x123456);
    ck_assert_double_eq_tol(pebble->look.size.x, 1.8, 1e-9);
    ck_assert_double_lt(pebble->heading.x, 1);
    ck_assert_uint_eq(muster_engine_digest(plain->engine), muster_engine_digest(fancy->engine));
    rehearsal_destroy(&plain);
    rehearsal_destroy(&fancy);
}
END_TEST

START_TEST(the_ground_is_cut_off_at_the_recovery_radius_and_the_arrows_point_down)
{
    rehearsal_t *run = fixture_new(FIXTURE_AS_IT_IS);
    scenery_t scenery = gbots_scenery(fixture_game(run), &run->arena);
    const mesh_t *ground = &scenery.meshes.items[0], *field = &scenery.meshes.items[1];
    for (const vec3_t *point = ground->points.items; point < ground->points.items + ground->points.count; point++) {
        ck_assert(point->y < 1e-6 && hypot(point->x, point->y) < 36.001);
    }
    ck_assert_str_eq(field->overlay, "gravity");
    vec3_t tip = field->points.items[field->lines.items[0]], tail = field->points.items[field->lines.items[1]];
    ck_assert(tip.x == tail.x && tip.y < tail.y && tip.y > 0);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_human_has_a_pad_whose_levers_are_fields_of_the_steering)
{
    rehearsal_t *run = fixture_new(FIXTURE_AS_IT_IS);
    ck_assert_uint_eq(gbots_controls(fixture_game(run), &run->arena).pads.count, 0);
    rehearsal_apply(run, "{set: {agents.b.settings.kind: human}}");
    controls_t controls = gbots_controls(fixture_game(run), &run->arena);
    ck_assert_uint_eq(controls.pads.count, 1);
    const pad_t *pad = controls.pads.items;
    ck_assert_str_eq(pad->to, "b");
    ck_assert(type_field(GBOTS_STEERING_TYPE, pad->pointer) && pad->levers.count > 0);
    for (size_t i = 0; i < pad->levers.count; i++) {
        const field_t *field = type_field(GBOTS_STEERING_TYPE, pad->levers.items[i].field);
        ck_assert(field->type->min == (pad->levers.items[i].less.count ? -1 : 0) && field->type->max == 1);
    }
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(a_rock_lands_where_the_preview_of_the_throw_ends, half_a_charge_is_half_a_ring,
           a_look_changes_the_picture_and_not_the_run,
           the_ground_is_cut_off_at_the_recovery_radius_and_the_arrows_point_down,
           a_human_has_a_pad_whose_levers_are_fields_of_the_steering)
