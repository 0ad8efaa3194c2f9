#include "tests/fixture.h"

START_TEST(a_thrown_rock_scores_once)
{
    rehearsal_t *run = fixture_new(FIXTURE_AS_IT_IS);
    fixture_throw(run, "a", 5, 1);
    rehearsal_run(run, 15);
    const gbots_hit_t *hit = as_gbots_hit(rehearsal_last(run, "environment", "inform", "hit"));
    ck_assert_str_eq(hit->thrower, "a");
    ck_assert_str_eq(hit->victim, "b");
    body_t *rock = fixture_game(run)->rocks[0].body;
    rock->at = vec2_add(fixture_bot(run, "b")->body->at, (vec2_t){0, 2});
    rock->velocity = (vec2_t){0, -5};
    rehearsal_run(run, 30);
    ck_assert_int_eq(rehearsal_tally(run, "bots.a.hits"), 1);
    ck_assert_int_eq(rehearsal_tally(run, "bots.b.hits_taken"), 1);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_rock_that_falls_back_on_its_thrower_bounces_off_without_a_hit)
{
    rehearsal_t *run = fixture_new(FIXTURE_AS_IT_IS);
    fixture_throw(run, "a", 90, 0.5);
    rehearsal_run(run, 62);
    ck_assert_double_gt(fixture_game(run)->rocks[0].body->at.y, 1.69);
    ck_assert_int_eq(rehearsal_tally(run, "hits"), 0);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_rock_scores_while_it_rolls_and_not_once_it_has_stopped)
{
    for (int stops = 0; stops <= 1; stops++) {
        rehearsal_t *run = fixture_new(FIXTURE_AS_IT_IS);
        fixture_throw(run, "a", 0, stops ? 0.25 : 0.4);
        rehearsal_run(run, 120);
        fixture_steer(run, "b", "{drive: -1}", 40);
        ck_assert_int_eq(rehearsal_tally(run, "hits"), !stops);
        rehearsal_destroy(&run);
    }
}
END_TEST

START_TEST(without_gravity_a_rock_is_harmless_once_the_air_has_all_but_stopped_it)
{
    rehearsal_t *run = fixture_new("settings.gravity=none", "settings.air_resistance=2");
    const rock_t *rock = &fixture_game(run)->rocks[0];
    fixture_throw(run, "a", 90, 1);
    rehearsal_run(run, (int)(30 * log(16 / 0.1) / 2) - 2);
    ck_assert_int_eq(rock->state->status, GBOTS_ROCK_STATUS_THROWN);
    rehearsal_run(run, 3);
    ck_assert_int_eq(rock->state->status, GBOTS_ROCK_STATUS_LOOSE);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(what_drifts_beyond_the_recovery_radius_is_put_back_at_rest)
{
    rehearsal_t *run = fixture_new("settings.recovery_radius=10");
    const rock_t *rock = &fixture_game(run)->rocks[0];
    fixture_throw(run, "a", 90, 1);
    fixture_steer(run, "b", "{launch: 1}", 30);
    ck_assert(body_is_still(rock->body) && rock->state->status == GBOTS_ROCK_STATUS_LOOSE);
    ck_assert_double_eq_tol(rock->body->at.y, 0.3, 0.01);
    fixture_steer(run, "b", "{}", 30);
    ck_assert_int_eq(rehearsal_tally(run, "launches"), 1);
    ck_assert(body_is_still(fixture_bot(run, "b")->body));
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_landing_on_another_planet_is_a_crossing)
{
    rehearsal_t *run = fixture_new("settings.planets.ledge={at: [0, 6], radius: 1, material: crust}");
    fixture_steer(run, "a", "{launch: 1}", 30);
    ck_assert_int_eq(rehearsal_tally(run, "crossings"), 0);
    fixture_steer(run, "a", "{}", 15);
    ck_assert_int_eq(rehearsal_tally(run, "bots.a.crossings"), 1);
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(a_thrown_rock_scores_once, a_rock_that_falls_back_on_its_thrower_bounces_off_without_a_hit,
           a_rock_scores_while_it_rolls_and_not_once_it_has_stopped,
           without_gravity_a_rock_is_harmless_once_the_air_has_all_but_stopped_it,
           what_drifts_beyond_the_recovery_radius_is_put_back_at_rest, a_landing_on_another_planet_is_a_crossing)
