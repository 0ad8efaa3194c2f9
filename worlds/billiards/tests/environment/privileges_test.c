#include "tests/fixture.h"

#include <muster/random.h>

#define BOTH_PRIVILEGES "settings.privileges.white={cue_moving: true, move_table: true}"

static const char *strike(rehearsal_t *run, const char *player, double angle_deg, double speed)
{
    return rehearsal_tell(run, player, "request", "stroke",
                          arena_format(&run->arena, "{angle_deg: %.17g, speed: %.17g}", angle_deg, speed));
}

static const char *adjust(rehearsal_t *run, const char *agent, const char *part, const char *to)
{
    return rehearsal_tell(run, agent, "request", "adjustment",
                          arena_format(&run->arena, "{part: %s, to: [%s]}", part, to));
}

static const situation_t *announced(const rehearsal_t *run)
{
    const message_t *message = rehearsal_last(run, "environment", "inform", "situation");
    ck_assert_ptr_nonnull(message);
    return as_situation(message);
}

/* How far a ball rolls, by the law of motion with the shipped friction of 0.5. */
static double distance_rolled(double speed, double seconds)
{
    return speed * (1 - pow(0.5, seconds)) / log(2);
}

static double x_of(rehearsal_t *run, const char *entity)
{
    return rehearsal_entity(run, entity)->position.x;
}

START_TEST(a_moving_ball_is_struck_only_while_the_privilege_is_granted)
{
    rehearsal_t *run = fixture_new(NULL);
    fixture_begin(run, (setup_t){{1, 0.4}, {0.3, -0.6}, {3, -0.6}, 0, 0.5});
    rehearsal_run(run, 4);
    assert_contains(strike(run, "white", -90, 0.25), "still moving, and white does not have the privilege cue_moving");
    fixture_set(run, "settings.privileges.White.Cue_moving: true");
    ck_assert_uint_eq(announced(run)->privileges.count, 1);
    ck_assert_str_eq(announced(run)->privileges.items[0].agent, "white");
    ck_assert_double_eq_tol(announced(run)->balls.items[BALL_WHITE].velocity.x, 0.25, 1e-12);
    assert_contains(strike(run, "yellow", 0, 1), "yellow does not have the privilege");
    assert_contains(strike(run, "white", 0, 7), "at most 6 m/s");
    ck_assert_ptr_null(strike(run, "white", -90, 0.25));
    rehearsal_run(run, 8);
    assert_lies_at(run, "white", 1 + distance_rolled(0.5, 1), 0.4 - distance_rolled(0.25, 2));
    fixture_set(run, "settings.privileges.white: null");
    ck_assert(!announced(run)->has_privileges);
    assert_contains(strike(run, "white", 0, 1), "does not have the privilege");
    ck_assert_int_eq(fixture_finish(run)->stroke, 1);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_condition_follows_the_game_and_its_change_is_announced_in_mid_shot)
{
    rehearsal_t *run = fixture_new("settings.privileges.yellow.cue_moving=hit_red", NULL);
    fixture_begin(run, fixture_safety);
    assert_contains(strike(run, "yellow", 0, 0.1), "does not have the privilege");
    rehearsal_run(run, 4);
    ck_assert(announced(run)->phase == PHASE_ROLLING && announced(run)->has_privileges);
    ck_assert_ptr_null(strike(run, "yellow", 0, 0.1));
    fixture_finish(run);
    assert_lies_at(run, "yellow", 0.3 + (0.1 - 0.02) / log(2), -0.6);
    ck_assert(!announced(run)->has_privileges);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_potted_ball_cannot_be_struck_and_a_stroke_has_a_limit_of_strikes)
{
    rehearsal_t *run = fixture_new(BOTH_PRIVILEGES, "settings.privileges.yellow.cue_moving=1", NULL);
    fixture_begin(run, fixture_coup);
    for (int i = 0; i < BILLIARDS_MAX_EXTRA_STRIKES; i++) {
        ck_assert_ptr_null(strike(run, "yellow", 0, 1));
    }
    assert_contains(strike(run, "white", 0, 1), "at most 100 times in one stroke");
    rehearsal_run(run, 4);
    assert_contains(strike(run, "white", 0, 1), "your ball is in a pocket");
    fixture_finish(run);
    fixture_strike(run, 0, 1);
    ck_assert_ptr_null(strike(run, "yellow", 0, 1));
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_faulty_grant_is_refused)
{
    static const char *const cases[][2] = {
        {"whte.cue_moving: 1", "only white and yellow have a ball"},
        {"whte.move_table: 1", "no agent is called \"whte\" (did you mean \"white\"?)"},
        {"white.cue_movin: 1", "unknown privilege \"cue_movin\" (did you mean \"cue_moving\"?)"},
        {"white: [cue_moving]", "expected a map from privileges to conditions"},
        {"white.cue_moving: hit_rde", "privileges.white.cue_moving: column 1: unknown name \"hit_rde\""},
    };
    rehearsal_t *run = fixture_new(NULL);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_contains(fixture_try(run, arena_format(&run->arena, "settings.privileges.%s", cases[i][0])),
                        cases[i][1]);
    }
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_moved_part_takes_what_depends_on_it_along_until_it_is_set_again)
{
    rehearsal_t *run = fixture_new(NULL);
    assert_contains(adjust(run, "yellow", "table.length", "4"), "yellow does not have the privilege move_table");
    fixture_set(run, "settings.privileges.yellow.move_table: true, settings.scoring.red_points: length");
    ck_assert_ptr_null(adjust(run, "yellow", "table.length", "5"));
    ck_assert_ptr_null(adjust(run, "yellow", "table.length", "4"));
    ck_assert_uint_eq(announced(run)->adjustments.count, 1);
    fixture_set(run, "settings.privileges.yellow.move_table: false");
    assert_contains(adjust(run, "yellow", "table.length", "5"), "does not have the privilege");
    setup_t pot = {{2, 0.3}, {0.3, -0.6}, {2, 0.6}, 90, 0.8}; /* at the middle pocket's new place */
    ck_assert_double_eq(fixture_play(run, pot)->points, 4);
    assert_lies_at(run, "red", 4 - 0.324, 0);
    fixture_set(run, "settings.table.Length: 3.8");
    ck_assert(!announced(run)->has_adjustments);
    ck_assert_double_eq(x_of(run, "spot-centre_spot"), 1.9);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_move_that_the_table_cannot_take_is_refused)
{
    static const char *const cases[][3] = {
        {"table.friction", "0.9", "no part that can be moved"},
        {"bumpers.pots", "1, 0, 0.1", "did you mean \"bumpers.post\""},
        {"bumpers.post", "1, 0", "bumpers.post moves to [x, y, radius]"},
        {"bumpers.post", "1, 0, -1", "the radius must be from"},
        {"bumpers.post", "3.2, 0, 0.1", "the red at [3.245, 0] overlaps a bumper"},
        {"table.length", "3", "the red at [3.245, 0] is off the table"},
    };
    rehearsal_t *run = fixture_new(BOTH_PRIVILEGES, "settings.bumpers.post=[2, 0.5, 0.1]", NULL);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_contains(adjust(run, "white", cases[i][0], cases[i][1]), cases[i][2]);
    }
    ck_assert_double_eq(x_of(run, "bumper-post"), 2);
    ck_assert_ptr_null(adjust(run, "white", "bumpers.post", "2.5, 0.5, 0.1"));
    fixture_set(run, "settings.bumpers.post: null");
    ck_assert(!announced(run)->has_adjustments);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_bumper_moved_into_a_balls_way_turns_it_back)
{
    rehearsal_t *run = fixture_new(BOTH_PRIVILEGES, "settings.bumpers.post=[3, 0.7, 0.1]", NULL);
    fixture_begin(run, (setup_t){{1, 0.4}, {0.3, -0.6}, {3, -0.6}, 0, 0.5});
    rehearsal_run(run, 1);
    ck_assert_ptr_null(adjust(run, "white", "bumpers.post", "1.5, 0.4, 0.1"));
    fixture_finish(run);
    double touch = 1.5 - 0.1 - 0.0525 / 2;
    assert_lies_at(run, "white", 2 * touch - (1 + (0.5 - 0.02) / log(2)), 0.4);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_planner_plans_on_the_table_as_it_was_moved)
{
    const char *grant = "settings.privileges.referee.move_table=1";
    rehearsal_t *moved = fixture_with(fixture_everybody, grant, NULL);
    rehearsal_t *defined = fixture_with(fixture_everybody, grant, NULL);
    ck_assert_ptr_null(adjust(moved, "referee", "table.width", "0.9"));
    fixture_set(defined, "settings.table.width: 0.9");
    rehearsal_run(moved, 150);
    rehearsal_run(defined, 150);
    ck_assert_int_gt(rehearsal_tally(moved, "strokes"), 3);
    for (size_t ball = 0; ball < SHOT_BALLS; ball++) {
        vec3_t expected = rehearsal_entity(defined, ball_name(ball))->position;
        assert_lies_at(moved, ball_name(ball), expected.x, expected.y);
    }
    rehearsal_destroy(&moved);
    rehearsal_destroy(&defined);
}
END_TEST

/* rehearsal_run() audits each tick that no ball lies inside a ball, a bumper or a cushion. */
START_TEST(no_ball_enters_anything_under_random_strikes_and_moves_and_a_fork_agrees)
{
    rehearsal_t *run = fixture_new(BOTH_PRIVILEGES, "settings.privileges.yellow.cue_moving=1", "tick_rate=30",
                                   "settings.table.max_speed=100", "settings.table.pocket_width=0",
                                   "settings.bumpers.post=[2, 0, 0.1]", NULL);
    random_t random = {.key = 1};
    size_t accepted = 0;
    fixture_strike(run, 5, 100);
    for (int i = 0; i < BILLIARDS_MAX_EXTRA_STRIKES; i++) {
        ck_assert_ptr_null(strike(run, ball_name(i % 2), random_between(&random, 0, 360), 100));
        double x = random_between(&random, 0.5, 3);
        accepted += !adjust(run, "white", "bumpers.post", arena_format(&run->arena, "%.17g, 0, 0.4", x));
        ck_assert(billiards_audit(fixture_game(run), &(problem_t){{0}}));
        rehearsal_run(run, 1);
    }
    ck_assert(accepted > 10 && accepted < BILLIARDS_MAX_EXTRA_STRIKES);
    rehearsal_t *fork = rehearsal_fork(run);
    muster_engine_set_forgetful(fork->engine, true);
    assert_contains(strike(fork, "white", 0, 1), "at most 100 times");
    assert_contains(strike(run, "white", 0, 1), "at most 100 times");
    rehearsal_run(run, 5);
    rehearsal_run(fork, 5);
    ck_assert_uint_eq(muster_engine_digest(fork->engine), muster_engine_digest(run->engine));
    rehearsal_destroy(&run);
    rehearsal_destroy(&fork);
}
END_TEST

START_TEST(a_newcomer_gets_a_privilege_and_its_move_outlasts_it)
{
    rehearsal_t *run = fixture_new(NULL);
    rehearsal_apply(run, "{add: {mover: {role: mover, command: [mover]}}}");
    fixture_set(run, "settings.privileges.Mover.move_table: true");
    rehearsal_run(run, 1);
    ck_assert_ptr_null(adjust(run, "mover", "spots.red_spot", "3, 0.2"));
    rehearsal_apply(run, "{remove: mover}");
    rehearsal_run(run, 1);
    rehearsal_apply(run, "{add: {fan: {role: fan, command: [fan]}}}");
    rehearsal_t *fork = rehearsal_fork(run);
    fixture_play(run, fixture_pot_red);
    fixture_play(fork, fixture_pot_red);
    assert_lies_at(fork, "red", 3, 0.2);
    ck_assert_uint_eq(muster_engine_digest(fork->engine), muster_engine_digest(run->engine));
    rehearsal_destroy(&run);
    rehearsal_destroy(&fork);
}
END_TEST

START_TEST(a_state_whose_adjustments_do_not_fit_is_refused)
{
    rehearsal_t *run = fixture_new(NULL);
    billiards_state_t state = *(const billiards_state_t *)billiards_save(fixture_game(run), &run->arena).data;
    state.adjustments.items = &(adjustment_t){.part = "bumpers.gone", .to = {(double[]){1}, 1}};
    state.adjustments.count = 1;
    problem_t problem;
    ck_assert(!billiards_load(fixture_game(run), &state, &problem));
    assert_contains(problem.text, "\"bumpers.gone\" is no part");
    adjustment_t longer = {.part = "table.length", .to = {(double[]){4}, 1}};
    state.adjustments.items = (adjustment_t[]){longer, longer};
    state.adjustments.count = 2;
    ck_assert(!billiards_load(fixture_game(run), &state, &problem));
    assert_contains(problem.text, "table.length is moved twice");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(the_viewer_offers_a_person_the_moving_ball)
{
    rehearsal_t *run = fixture_new("agents.yellow.settings.kind=human", NULL);
    fixture_begin(run, fixture_miss);
    ck_assert_uint_eq(billiards_controls(fixture_game(run), &run->arena).offers.count, 0);
    fixture_set(run, "settings.privileges.yellow.cue_moving: true");
    controls_t controls = billiards_controls(fixture_game(run), &run->arena);
    ck_assert_uint_eq(controls.offers.count, 1);
    ck_assert_str_eq(controls.offers.items[0].to, "yellow");
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(a_moving_ball_is_struck_only_while_the_privilege_is_granted,
           a_condition_follows_the_game_and_its_change_is_announced_in_mid_shot,
           a_potted_ball_cannot_be_struck_and_a_stroke_has_a_limit_of_strikes, a_faulty_grant_is_refused,
           a_moved_part_takes_what_depends_on_it_along_until_it_is_set_again,
           a_move_that_the_table_cannot_take_is_refused, a_bumper_moved_into_a_balls_way_turns_it_back,
           a_planner_plans_on_the_table_as_it_was_moved,
           no_ball_enters_anything_under_random_strikes_and_moves_and_a_fork_agrees,
           a_newcomer_gets_a_privilege_and_its_move_outlasts_it, a_state_whose_adjustments_do_not_fit_is_refused,
           the_viewer_offers_a_person_the_moving_ball)
