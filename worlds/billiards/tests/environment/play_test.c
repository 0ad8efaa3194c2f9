#include "tests/fixture.h"

#include <stdio.h>

static const char *strike(rehearsal_t *run, const char *player, const char *speed)
{
    return rehearsal_tell(run, player, "request", "stroke",
                          arena_format(&run->arena, "{angle_deg: 0, speed: %s}", speed));
}

START_TEST(a_stroke_out_of_turn_in_mid_shot_or_at_an_impossible_speed_is_refused)
{
    rehearsal_t *run = fixture_new(NULL);
    assert_contains(strike(run, "yellow", "1"), "it is white's turn");
    assert_contains(strike(run, "referee", "1"), "it is white's turn");
    assert_contains(strike(run, "white", "0"), "above 0 and at most 6 m/s");
    assert_contains(strike(run, "white", "-1"), "above 0 and at most 6 m/s");
    assert_contains(strike(run, "white", "6.001"), "above 0 and at most 6 m/s");
    ck_assert_ptr_null(strike(run, "white", "6"));
    assert_contains(strike(run, "white", "1"), "still moving");
    ck_assert_int_eq(rehearsal_metric(run, "strokes")->integer, 1);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(only_the_referee_gives_the_word_and_respots)
{
    rehearsal_t *run = fixture_with(NULL, NULL);
    assert_contains(strike(run, "white", "1"), "the referee has not given the word");
    assert_contains(rehearsal_tell(run, "white", "inform", "verdict", "{stroke: 0}"), "only the referee");
    assert_contains(rehearsal_tell(run, "white", "request", "respot", "{ball: red, spot: centre_spot}"),
                    "only the referee");
    assert_contains(rehearsal_tell(run, "referee", "request", "respot", "{ball: red, spot: nowhere}"), "unknown spot");
    assert_contains(rehearsal_tell(run, "referee", "inform", "verdict", "{stroke: 1}"), "not waiting for a verdict");
    assert_contains(rehearsal_tell(run, "referee", "inform", "verdict", "{stroke: 0, board: {turn: red}}"),
                    "white's or yellow's");
    ck_assert_ptr_null(rehearsal_tell(run, "referee", "inform", "verdict", "{stroke: 0, board: {turn: yellow}}"));
    ck_assert_ptr_null(strike(run, "yellow", "1"));
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_ball_in_hand_moves_to_a_free_point_of_the_d)
{
    rehearsal_t *run = fixture_new(NULL);
    assert_contains(rehearsal_tell(run, "white", "request", "placement", "{x: 0.6, y: 0}"), "not in hand");
    fixture_play(run, fixture_in_off);
    fixture_set(run, "settings.balls.yellow.at: [0.6, 0.1]");
    assert_contains(rehearsal_tell(run, "white", "request", "placement", "{x: 0.74, y: 0}"), "outside the D");
    assert_contains(rehearsal_tell(run, "white", "request", "placement", "{x: 0.5, y: 0.2}"), "outside the D");
    assert_contains(rehearsal_tell(run, "white", "request", "placement", "{x: 0.6, y: 0.06}"), "no room");
    ck_assert_ptr_null(rehearsal_tell(run, "white", "request", "placement", "{x: 0.6, y: -0.2}"));
    assert_lies_at(run, "white", 0.6, -0.2);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(the_balls_end_in_the_same_places_at_30_and_1000_ticks_a_second)
{
    rehearsal_t *slow = fixture_new("tick_rate=30", "settings.table.max_speed=100", NULL);
    rehearsal_t *fast = fixture_new("tick_rate=1000", "settings.table.max_speed=100", NULL);
    const double strokes[][2] = {{3.3, 5}, {171, 100}, {40, 37}};
    double worst = 0;
    for (size_t i = 0; i < COUNT_OF(strokes); i++) {
        fixture_strike(slow, strokes[i][0], strokes[i][1]);
        fixture_strike(fast, strokes[i][0], strokes[i][1]);
        ck_assert_double_eq(fixture_finish(slow)->points, fixture_finish(fast)->points);
        ck_assert_uint_gt(rehearsal_count(fast, "environment", "inform", "contact"), 1);
        for (size_t ball = 0; ball < SHOT_BALLS; ball++) {
            worst = fmax(worst, vec3_distance(rehearsal_entity(slow, ball_name(ball))->position,
                                              rehearsal_entity(fast, ball_name(ball))->position));
        }
    }
    printf("worst difference %g m\n", worst);
    fflush(stdout);
    ck_assert_double_le(worst, 1e-9);
    rehearsal_destroy(&slow);
    rehearsal_destroy(&fast);
}
END_TEST

UNIT_TESTS(a_stroke_out_of_turn_in_mid_shot_or_at_an_impossible_speed_is_refused,
           only_the_referee_gives_the_word_and_respots, a_ball_in_hand_moves_to_a_free_point_of_the_d,
           the_balls_end_in_the_same_places_at_30_and_1000_ticks_a_second)
