#include "common/rule_base.h"

#include "tests/fixture.h"

#include <muster/alloc.h>
#include <muster/names.h>

enum { NEAR = 2, MID_NEAR = 5, MIDDLE = 9, MID_FAR = 14, FAR = 20 };
#define BANDS "settings.bands={near: 2, mid_near: 5, middle: 9, mid_far: 14, far: 20}"

/* The paper's tables, row by row. The links are to Joy, Pride and Appreciation. */
static const struct {
    const char *name;
    action_t action;
    const char *links;
} rows[] = {
    {"defensive_1", ACTION_TACKLE, "UUD"},   {"defensive_2", ACTION_CHASE, "DUD"},
    {"defensive_3", ACTION_NOTHING, "DDD"},  {"defensive_4", ACTION_CHASE, "UUD"},
    {"defensive_5", ACTION_RETREAT, "DD-"},  {"defensive_6", ACTION_RETREAT, "DDU"},
    {"defensive_7", ACTION_CHASE, "UUD"},    {"defensive_8", ACTION_CHASE, "---"},
    {"offensive_1", ACTION_RUN, "-DD"},      {"offensive_2", ACTION_RUN, "DD-"},
    {"offensive_3", ACTION_RUN, "-UD"},      {"offensive_4", ACTION_RUN, "-U-"},
    {"offensive_5", ACTION_NOTHING, "UU-"},  {"offensive_6", ACTION_NOTHING, "-UU"},
    {"offensive_7", ACTION_NOTHING, "-DU"},  {"offensive_8", ACTION_NOTHING, "-D-"},
    {"offensive_9", ACTION_THROW, "DU-"},    {"offensive_10", ACTION_THROW, "-U-"},
    {"offensive_11", ACTION_RUN, "UDD"},     {"offensive_12", ACTION_RUN, "-DD"},
    {"offensive_13", ACTION_RUN, "---"},     {"offensive_14", ACTION_RUN, "UD-"},
    {"offensive_15", ACTION_THROW, "DU-"},   {"offensive_16", ACTION_SUPPORT, "-D-"},
    {"offensive_17", ACTION_NOTHING, "-U-"}, {"neutral_1", ACTION_GET_UP, "---"},
    {"neutral_2", ACTION_GET_BALL, "---"},   {"added_go_to_ball", ACTION_GO_TO_BALL, "---"},
    {"added_chase", ACTION_CHASE, "---"},    {"added_run", ACTION_RUN, "---"},
};
enum { RULES = COUNT_OF(rows), FIRST_OFFENSIVE = 8, FIRST_NEUTRAL = 25, FIRST_ADDED = 27 };

#define ROW(number, holds) ((holds) ? 1U << ((number)-1) : 0)

static unsigned defensive_rows(const outlook_t *seen)
{
    bool is_past = seen->ball_to_goal < seen->to_goal;
    bool is_near = seen->to_ball <= NEAR;
    bool is_middle = !is_near && seen->to_ball <= MIDDLE;
    bool threatens = is_past && seen->to_ball > MIDDLE && seen->ball_to_goal <= MIDDLE;
    return ROW(1, is_near) | ROW(2, is_near && is_past) | ROW(3, is_near && !is_past) | ROW(4, is_middle) |
           ROW(5, is_middle) | ROW(6, threatens) | ROW(7, threatens) | ROW(8, seen->to_ball > FAR);
}

static unsigned teammates_rows(const outlook_t *seen)
{
    bool leads = seen->ball_to_goal < seen->to_goal;
    bool is_close = seen->ball_to_goal <= MID_NEAR;
    return ROW(1, leads && !is_close) | ROW(2, leads && is_close) | ROW(3, !leads && !is_close) |
           ROW(4, !leads && is_close) | ROW(5, leads && is_close) | ROW(6, leads && !is_close) |
           ROW(7, !leads && !is_close) | ROW(8, !leads && is_close) | ROW(16, seen->to_ball >= MIDDLE) |
           ROW(17, seen->to_ball >= MIDDLE);
}

static unsigned carriers_rows(const outlook_t *seen)
{
    bool is_pressed = seen->to_opponent <= NEAR;
    bool has_help = seen->to_teammate <= MID_FAR;
    bool is_close = seen->to_goal <= MID_NEAR;
    return ROW(9, is_pressed && has_help && is_close) | ROW(10, is_pressed && has_help && !is_close) |
           ROW(11, is_pressed && has_help && is_close) | ROW(12, is_pressed && has_help && !is_close) |
           ROW(13, !is_pressed && !has_help) | ROW(14, !is_pressed && has_help) | ROW(15, !is_pressed && has_help);
}

/* One bit for each row that should match. */
static unsigned expected_rows(const outlook_t *seen)
{
    switch (seen->mode) {
    case PLAY_MODE_DEFENDING:
        return defensive_rows(seen) ? defensive_rows(seen) : ROW(FIRST_ADDED + 2, true);
    case PLAY_MODE_ATTACKING:
        return teammates_rows(seen) << FIRST_OFFENSIVE;
    case PLAY_MODE_CARRYING:
        return carriers_rows(seen) ? carriers_rows(seen) << FIRST_OFFENSIVE : ROW(FIRST_ADDED + 3, true);
    case PLAY_MODE_FALLEN:
        return ROW(FIRST_NEUTRAL + 1, true);
    default:
        return ROW(FIRST_NEUTRAL + 2, seen->to_ball <= NEAR) | ROW(FIRST_ADDED + 1, seen->to_ball > NEAR);
    }
}

/* Most distances lie on the end of a band or a hair to either side, so equal ones are common too. */
static double draw_distance(random_t *random)
{
    static const double ends[] = {NEAR, MID_NEAR, MIDDLE, MID_FAR, FAR};
    switch (random_below(random, 10)) {
    case 0:
        return random_below(random, 2) ? 0 : OUT_OF_SIGHT;
    case 1:
    case 2:
        return random_between(random, 0, 2 * FAR);
    default: {
        double end = ends[random_below(random, COUNT_OF(ends))];
        return end + 1e-9 * ((double)random_below(random, 3) - 1);
    }
    }
}

static outlook_t draw_outlook(random_t *random)
{
    outlook_t seen = {.mode = (play_mode_t)random_below(random, PLAY_MODE_COUNT)};
    double *distances[] = {&seen.to_ball, &seen.to_goal, &seen.ball_to_goal, &seen.to_opponent, &seen.to_teammate};
    for (size_t i = 0; i < COUNT_OF(distances); i++) {
        *distances[i] = draw_distance(random);
    }
    return seen;
}

static rule_base_t *open_book(rehearsal_t *run, side_t side)
{
    problem_t problem;
    rule_base_t *rule_base =
        rule_base_new(fixture_game(run)->settings, side, &run->arena, &(const char *){NULL}, &problem);
    ck_assert_msg(rule_base, "%s", problem.text);
    return rule_base;
}

static size_t rule_of(rehearsal_t *run, size_t row)
{
    const rules_t *rules = &fixture_game(run)->settings->rules;
    size_t rule = names_find(rules->reactive.names, rules->reactive.count, rows[row].name);
    ck_assert_uint_lt(rule, RULES);
    return rule;
}

/* `felt` is Joy, Pride and Appreciation, as in the rows. The book has its emotions and its rules by name. */
static double strength_in(rehearsal_t *run, rule_base_t *rule_base, size_t row, const double *felt)
{
    random_t random = {.key = 1};
    outlook_t seen = draw_outlook(&random);
    while (!(expected_rows(&seen) >> row & 1U)) {
        seen = draw_outlook(&random);
    }
    double strengths[RULES];
    rule_base_strengths(rule_base, &seen, (double[]){felt[2], felt[0], felt[1]}, strengths);
    return strengths[rule_of(run, row)];
}

START_TEST(the_file_has_the_papers_rows)
{
    rehearsal_t *run = FIXTURE_SCRIPTED(BANDS);
    const rules_t *rules = &fixture_game(run)->settings->rules;
    ck_assert_uint_eq(rules->reactive.count, RULES);
    for (size_t i = 0; i < RULES; i++) {
        ck_assert_msg(rules->reactive.items[rule_of(run, i)].action == rows[i].action, "%s", rows[i].name);
    }
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(each_rule_matches_where_its_row_says_and_some_rule_matches_everywhere)
{
    rehearsal_t *run = FIXTURE_SCRIPTED(BANDS);
    rule_base_t *rule_base = open_book(run, SIDE_RED);
    random_t random = {.key = 2};
    size_t places[RULES];
    for (size_t row = 0; row < RULES; row++) {
        places[row] = rule_of(run, row);
    }
    unsigned ever = 0;
    unsigned always = ~0U;
    for (int i = 0; i < 50000; i++) {
        outlook_t seen = draw_outlook(&random);
        double strengths[RULES];
        rule_base_strengths(rule_base, &seen, (double[3]){0}, strengths);
        unsigned matched = 0;
        for (size_t row = 0; row < RULES; row++) {
            matched |= ROW(row + 1, strengths[places[row]] == 1);
        }
        if (matched == 0 || matched != expected_rows(&seen)) {
            ck_abort_msg("state %d matches the rows %x and not %x", i, matched, expected_rows(&seen));
        }
        ever |= matched;
        always &= matched;
    }
    ck_assert_uint_eq(ever, (1U << RULES) - 1);
    ck_assert_uint_eq(always, 0);
    rule_base_destroy(&rule_base);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(each_link_doubles_or_halves_its_rule_beyond_a_threshold)
{
    static const double levels[] = {-0.31, -0.3, 0.3, 0.31};
    static const double under_u[] = {0.5, 1, 1, 2};
    rehearsal_t *run = FIXTURE_SCRIPTED(BANDS);
    rule_base_t *rule_base = open_book(run, SIDE_RED);
    for (size_t row = 0; row < RULES; row++) {
        for (size_t mix = 0; mix < 64; mix++) {
            double felt[3];
            double expected = 1;
            for (size_t emotion = 0; emotion < 3; emotion++) {
                size_t step = mix >> 2 * emotion & 3;
                char link = rows[row].links[emotion];
                felt[emotion] = levels[step];
                expected *= link == 'U' ? under_u[step] : link == 'D' ? 1 / under_u[step] : 1;
            }
            ck_assert_msg(strength_in(run, rule_base, row, felt) == expected, "%s at %g, %g, %g is not %g",
                          rows[row].name, felt[0], felt[1], felt[2], expected);
        }
    }
    rule_base_destroy(&rule_base);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_link_or_a_whole_team_can_be_switched_off)
{
    rehearsal_t *run = FIXTURE_SCRIPTED(BANDS, "settings.emotional=blue", "settings.rules.link_factor=3",
                                        "settings.rules.reactive.defensive_1.links.Pride=off",
                                        "settings.rules.reactive.defensive_1.strength=5");
    rule_base_t *red = open_book(run, SIDE_RED);
    rule_base_t *blue = open_book(run, SIDE_BLUE);
    const double keen[] = {1, 1, -1};
    ck_assert_double_eq(strength_in(run, red, 0, keen), 5);
    ck_assert_double_eq(strength_in(run, blue, 0, keen), 5 * 3 * 3);
    rule_base_destroy(&red);
    rule_base_destroy(&blue);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_fallback_takes_over_from_rules_without_strength)
{
    rehearsal_t *run = FIXTURE_SCRIPTED(BANDS, "settings.rules.reactive.defensive_8.strength=0");
    rule_base_t *rule_base = open_book(run, SIDE_RED);
    double strengths[RULES];
    rule_base_strengths(rule_base, &(outlook_t){.mode = PLAY_MODE_DEFENDING, .to_ball = FAR + 1}, (double[3]){0},
                        strengths);
    ck_assert_double_eq(strengths[rule_of(run, 7)], 0);
    ck_assert_double_eq(strengths[rule_of(run, FIRST_ADDED + 1)], 1);
    rule_base_destroy(&rule_base);
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(the_file_has_the_papers_rows, each_rule_matches_where_its_row_says_and_some_rule_matches_everywhere,
           each_link_doubles_or_halves_its_rule_beyond_a_threshold, a_link_or_a_whole_team_can_be_switched_off,
           a_fallback_takes_over_from_rules_without_strength)
