#include "common/rolling/shot.h"
#include "support/unit.h"

#include <muster/random.h>
#include <stdio.h>

static const table_t open_table = {
    .length = 100, .width = 100, .ball_diameter = 0.0525, .friction = 0.5, .ball_restitution = 0.95};
static const table_t full_table = {.length = 3.569,
                                   .width = 1.778,
                                   .ball_diameter = 0.0525,
                                   .pocket_width = 0.085,
                                   .friction = 0.5,
                                   .stop_speed = 0.02,
                                   .ball_restitution = 0.95,
                                   .cushion_restitution = 0.8,
                                   .bumper_restitution = 1};

static shot_t struck(vec3_t second, vec3_t third)
{
    shot_t shot = {.balls = {{.at = {1, 0, 0}}, {.at = second}, {.at = third}}};
    shot_strike(&shot, 0, 0, 2);
    return shot;
}

static double speed_of(const anchor_t *ball)
{
    return hypot(ball->velocity.x, ball->velocity.y);
}

START_TEST(a_lone_ball_covers_the_distances_of_the_closed_form)
{
    shot_t shot = struck((vec3_t){1, 9, 0}, (vec3_t){1, -9, 0});
    ck_assert(!shot_advance(&shot, &open_table, INFINITY, &(impact_t){0}));
    ck_assert_double_eq_tol(shot_sample(&shot, &open_table, 0, 1).at.x - 1, 1.442695041, 5e-10);
    ck_assert_double_eq_tol(shot_sample(&shot, &open_table, 0, 1000).at.x - 1, 2.885390082, 5e-10);
    table_t sticky = open_table;
    sticky.stop_speed = 0.5;
    ck_assert(!shot_advance(&shot, &sticky, INFINITY, &(impact_t){0}) && shot_is_over(&shot));
    ck_assert_double_eq_tol(shot.now, 2, 1e-12);
    ck_assert_double_eq_tol(shot.balls[0].at.x - 1, 1.5 / M_LN2, 1e-12);
}
END_TEST

START_TEST(a_full_hit_has_the_time_and_speeds_of_the_closed_form)
{
    shot_t shot = struck((vec3_t){2, 0, 0}, (vec3_t){1, -9, 0});
    impact_t impact;
    ck_assert(!shot_advance(&shot, &open_table, 0.574, &impact));
    ck_assert(shot_advance(&shot, &open_table, 0.575, &impact));
    ck_assert_double_eq_tol(impact.time, 0.574279630, 5e-10);
    ck_assert_double_eq_tol(impact.speed, 1.343243046, 5e-10);
    ck_assert_double_eq_tol(speed_of(&shot.balls[0]), 0.033581, 5e-7);
    ck_assert_double_eq_tol(speed_of(&shot.balls[1]), 1.309662, 5e-7);
    ck_assert(!shot_advance(&shot, &open_table, INFINITY, &impact));
}
END_TEST

START_TEST(a_half_ball_hit_sends_the_object_ball_off_at_30_degrees)
{
    shot_t shot = struck((vec3_t){2, 0.0525 / 2, 0}, (vec3_t){1, -9, 0});
    ck_assert(shot_advance(&shot, &open_table, INFINITY, &(impact_t){0}));
    ck_assert_double_eq_tol(atan2(shot.balls[1].velocity.y, shot.balls[1].velocity.x) * 180 / M_PI, 30, 1e-9);
}
END_TEST

START_TEST(contacts_that_fall_together_have_one_time)
{
    shot_t shot = struck((vec3_t){2, 0.03, 0}, (vec3_t){2, -0.03, 0});
    impact_t first;
    impact_t second;
    ck_assert(shot_advance(&shot, &open_table, INFINITY, &first) &&
              shot_advance(&shot, &open_table, INFINITY, &second));
    ck_assert(first.other == 1 && second.other == 2 && first.time == second.time);
}
END_TEST

START_TEST(a_cushion_reflects_and_a_mouth_swallows)
{
    const struct {
        double x;
        impact_kind_t kind;
    } cases[] = {{1.7845 + 0.042, IMPACT_POCKET},
                 {1.7845 + 0.043, IMPACT_CUSHION},
                 {0.060, IMPACT_POCKET},
                 {0.061, IMPACT_CUSHION}};
    for (size_t i = 0; i < 4; i++) {
        shot_t shot = {.balls = {{.at = {cases[i].x, 0, 0}}, {.potted = true}, {.potted = true}}};
        impact_t impact;
        shot_strike(&shot, 0, 90, 2);
        ck_assert(shot_advance(&shot, &full_table, INFINITY, &impact) && impact.kind == cases[i].kind);
        double arrival = 2 - M_LN2 * (1.778 - 0.0525) / 2;
        ck_assert_double_eq_tol(shot.balls[0].velocity.y, shot.balls[0].potted ? 0 : -0.8 * arrival, 1e-12);
    }
}
END_TEST

START_TEST(a_wedged_ball_does_not_rattle_for_ever)
{
    table_t slot = full_table;
    slot.width = slot.ball_diameter;
    slot.cushion_restitution = 1;
    shot_t shot = {.balls = {{.at = {1, 0, 0}}, {.potted = true}, {.potted = true}}};
    shot_strike(&shot, 0, 90, 2);
    while (shot_advance(&shot, &slot, INFINITY, &(impact_t){0})) {
    }
    ck_assert(shot_is_over(&shot) && shot.impacts == SHOT_MAX_IMPACTS);
}
END_TEST

/* What follows judges the flight between two impacts by its own arithmetic. */
static vec3_t after_glide(const anchor_t *ball, double glide)
{
    double speed = speed_of(ball);
    double rolled = speed > 0 ? fmin(glide, fmax(0, 1 - full_table.stop_speed / speed) / M_LN2) : 0;
    return (vec3_t){ball->at.x + rolled * ball->velocity.x, ball->at.y + rolled * ball->velocity.y, 0};
}

static double least_distance(const anchor_t *a, const anchor_t *b, double glide)
{
    double stops[] = {0, 0, 0, glide};
    for (size_t i = 0; i < 2; i++) {
        double speed = fmax(speed_of(i ? a : b), full_table.stop_speed);
        stops[i + 1] = fmin(glide, (1 - full_table.stop_speed / speed) / M_LN2);
    }
    double legs[] = {0, fmin(stops[1], stops[2]), fmax(stops[1], stops[2]), glide};
    double least = INFINITY;
    for (size_t i = 0; i < 3; i++) {
        vec3_t ends[2];
        for (size_t j = 0; j < 2; j++) {
            vec3_t first = after_glide(a, legs[i + j]);
            vec3_t second = after_glide(b, legs[i + j]);
            ends[j] = (vec3_t){first.x - second.x, first.y - second.y, 0};
        }
        double length = vec3_distance(ends[0], ends[1]);
        double along = ends[0].x * (ends[0].x - ends[1].x) + ends[0].y * (ends[0].y - ends[1].y);
        double share = length > 0 ? fmax(0, fmin(1, along / (length * length))) : 0;
        least = fmin(least, vec3_distance(vec3_between(ends[0], ends[1], share), (vec3_t){0}));
    }
    return least;
}

/* The furthest that a ball got into anything, or from where it should be. */
static double error_between(const shot_t *before, const shot_t *after, const table_t *table)
{
    double glide = (1 - pow(0.5, after->now - before->now)) / M_LN2;
    double radius = table->ball_diameter / 2;
    double error = 0;
    for (size_t i = 0; i < SHOT_BALLS; i++) {
        const anchor_t *ball = &before->balls[i];
        vec3_t end = after_glide(ball, glide);
        error = fmax(error, vec3_distance(end, after->balls[i].at));
        error = fmax(error, radius - fmin(fmin(end.x, table->length - end.x), table->width / 2 - fabs(end.y)));
        for (size_t j = 0; j < i; j++) {
            bool both_up = !ball->potted && !before->balls[j].potted;
            error = both_up ? fmax(error, 2 * radius - least_distance(ball, &before->balls[j], glide)) : error;
        }
        for (size_t j = 0; j < table->bumper_count; j++) {
            anchor_t bumper = {.at = table->bumpers[j].centre};
            error = fmax(error, radius + table->bumpers[j].radius - least_distance(ball, &bumper, glide));
        }
    }
    return error;
}

static double energy_of(const shot_t *shot)
{
    return pow(speed_of(&shot->balls[0]), 2) + pow(speed_of(&shot->balls[1]), 2) + pow(speed_of(&shot->balls[2]), 2);
}

/* A third of the balls touch the one before, and a fifth a cushion. */
static shot_t draw_stroke(random_t *random, const table_t *table)
{
    shot_t shot = {.balls = {{.potted = true}, {.potted = true}, {.potted = true}}};
    for (size_t i = 0; i < SHOT_BALLS; i += !shot.balls[i].potted) {
        vec3_t at = {table->length * random_unit(random), table->width * (random_unit(random) - 0.5), 0};
        at.y = random_below(random, 5) ? at.y : (table->width - table->ball_diameter) / 2;
        if (i > 0 && random_below(random, 3) == 0) {
            vec3_t last = shot.balls[i - 1].at;
            at = vec3_between(last, at, table->ball_diameter / vec3_distance(last, at));
        }
        shot.balls[i] = (anchor_t){.at = at, .potted = !shot_has_room(&shot, table, i, at)};
    }
    double bearing = atan2(shot.balls[1].at.y - shot.balls[0].at.y, shot.balls[1].at.x - shot.balls[0].at.x);
    double spread = random_below(random, 2) ? 360 : 3;
    shot_strike(&shot, 0, bearing * 180 / M_PI + spread * (random_unit(random) - 0.5), 100 * (1 - random_unit(random)));
    return shot;
}

START_TEST(in_ten_thousand_hard_strokes_no_ball_tunnels_overlaps_or_gains_energy)
{
    const bumper_t bumpers[] = {{{1.2, 0.3, 0}, 0.1}, {{2.5, -0.4, 0}, 0.2}};
    random_t random = {.key = random_key(1, "strokes", 0, 0)};
    double error = 0;
    double gain = 0;
    int64_t impacts = 0;
    for (int stroke = 0; stroke < 10000; stroke++) {
        table_t table = full_table;
        table.bumpers = bumpers;
        table.bumper_count = stroke % 4 == 0 ? 2 : 0;
        table.ball_restitution = stroke % 5 == 0 ? (stroke % 3) / 2.0 : table.ball_restitution;
        shot_t shot = draw_stroke(&random, &table);
        for (shot_t before = shot; !shot_is_over(&before);) {
            shot_advance(&shot, &table, INFINITY, &(impact_t){0});
            shot_t after = shot;
            shot_anchor(&after, &table, after.now);
            error = fmax(error, error_between(&before, &after, &table));
            gain = fmax(gain, energy_of(&after) / energy_of(&before) - 1);
            before = after;
        }
        impacts += shot.impacts;
    }
    printf("%ld impacts; worst overlap %.2g m; worst gain of energy %.2g\n", (long)impacts, error, gain);
    fflush(stdout);
    ck_assert(impacts > 100000 && error < 1e-9 && gain < 1e-12);
}
END_TEST

UNIT_TESTS(a_lone_ball_covers_the_distances_of_the_closed_form, a_full_hit_has_the_time_and_speeds_of_the_closed_form,
           a_half_ball_hit_sends_the_object_ball_off_at_30_degrees, contacts_that_fall_together_have_one_time,
           a_cushion_reflects_and_a_mouth_swallows, a_wedged_ball_does_not_rattle_for_ever,
           in_ten_thousand_hard_strokes_no_ball_tunnels_overlaps_or_gains_energy)
