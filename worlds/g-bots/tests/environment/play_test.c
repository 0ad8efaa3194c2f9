#include "tests/fixture.h"

START_TEST(a_thrown_rock_scores_once)
{
    rehearsal_t *yard = fixture_new(FIXTURE_AS_IT_IS);
    fixture_throw(yard, "a", 5, 1);
    rehearsal_run(yard, 15);
    const gbots_hit_t *hit = as_gbots_hit(rehearsal_last(yard, "environment", "inform", "hit"));
    ck_assert_str_eq(hit->thrower, "a");
    ck_assert_str_eq(hit->victim, "b");
    body_t *rock = fixture_episode(yard)->rocks[0].body;
    rock->at = vec2_add(fixture_bot(yard, "b")->body->at, (vec2_t){0, 2});
    rock->velocity = (vec2_t){0, -5};
    rehearsal_run(yard, 30);
    ck_assert_int_eq(rehearsal_tally(yard, "bots.a.hits"), 1);
    ck_assert_int_eq(rehearsal_tally(yard, "bots.b.hits_taken"), 1);
    rehearsal_destroy(&yard);
}
END_TEST

START_TEST(a_rock_that_falls_back_on_its_thrower_bounces_off_without_a_hit)
{
    rehearsal_t *yard = fixture_new(FIXTURE_AS_IT_IS);
    fixture_throw(yard, "a", 90, 0.5);
    rehearsal_run(yard, 62);
    ck_assert_double_gt(fixture_episode(yard)->rocks[0].body->at.y, 1.69);
    ck_assert_int_eq(rehearsal_tally(yard, "hits"), 0);
    rehearsal_destroy(&yard);
}
END_TEST

START_TEST(a_rock_scores_while_it_rolls_and_not_once_it_has_stopped)
{
    for (int stops = 0; stops <= 1; stops++) {
        rehearsal_t *yard = fixture_new(FIXTURE_AS_IT_IS);
        fixture_throw(yard, "a", 0, stops ? 0.25 : 0.4);
        rehearsal_run(yard, 120);
        fixture_steer(yard, "b", "{drive: -1}", 40);
        ck_assert_int_eq(rehearsal_tally(yard, "hits"), !stops);
        rehearsal_destroy(&yard);
    }
}
END_TEST

START_TEST(without_gravity_a_rock_is_harmless_once_the_air_has_all_but_stopped_it)
{
    rehearsal_t *yard = fixture_new("settings.gravity=none", "settings.air_resistance=2");
    const rock_t *rock = &fixture_episode(yard)->rocks[0];
    fixture_throw(yard, "a", 90, 1);
    rehearsal_run(yard, (int)(30 * log(16 / 0.1) / 2) - 2);
    ck_assert_int_eq(rock->state->status, GBOTS_ROCK_STATUS_THROWN);
    rehearsal_run(yard, 3);
    ck_assert_int_eq(rock->state->status, GBOTS_ROCK_STATUS_LOOSE);
    rehearsal_destroy(&yard);
}
END_TEST

START_TEST(what_drifts_beyond_the_recovery_radius_is_put_back_at_rest)
{
    rehearsal_t *yard = fixture_new("settings.recovery_radius=10");
    const rock_t *rock = &fixture_episode(yard)->rocks[0];
    fixture_throw(yard, "a", 90, 1);
    fixture_steer(yard, "b", "{launch: 1}", 30);
    ck_assert(body_is_still(rock->body) && rock->state->status == GBOTS_ROCK_STATUS_LOOSE);
    ck_assert_double_eq_tol(rock->body->at.y, 0.3, 0.01);
    fixture_steer(yard, "b", "{}", 30);
    ck_assert_int_eq(rehearsal_tally(yard, "launches"), 1);
    ck_assert(body_is_still(fixture_bot(yard, "b")->body));
    rehearsal_destroy(&yard);
}
END_TEST

START_TEST(a_landing_on_another_planet_is_a_crossing)
{
    rehearsal_t *yard = fixture_new("settings.planets.ledge={at: [0, 6], radius: 1, material: crust}");
    fixture_steer(yard, "a", "{launch: 1}", 30);
    ck_assert_int_eq(rehearsal_tally(yard, "crossings"), 0);
    fixture_steer(yard, "a", "{}", 15);
    ck_assert_int_eq(rehearsal_tally(yard, "bots.a.crossings"), 1);
    rehearsal_destroy(&yard);
}
END_TEST

UNIT_TESTS(a_thrown_rock_scores_once, a_rock_that_falls_back_on_its_thrower_bounces_off_without_a_hit,
           a_rock_scores_while_it_rolls_and_not_once_it_has_stopped,
           without_gravity_a_rock_is_harmless_once_the_air_has_all_but_stopped_it,
           what_drifts_beyond_the_recovery_radius_is_put_back_at_rest, a_landing_on_another_planet_is_a_crossing)
