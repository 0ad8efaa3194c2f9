/* The shipped weights. */
#include "common/gravity/scale.h"
#include "support/full_size.h"
#include "support/unit.h"
#include "tests/standard_layout.h"
#include "train/evaluation.h"
#include "train/samples.h"

#include <muster/file.h>
#include <stdio.h>

static networks_t read_networks(const char *path)
{
    buffer_t saved = {0};
    networks_t networks;
    problem_t problem;
    ck_assert_msg(file_read(path, NETWORKS_MAX_BYTES, &saved, &problem) &&
                      networks_read(&networks, buffer_bytes(&saved), &problem),
                  "%s", problem.text);
    buffer_release(&saved);
    return networks;
}

static networks_t shipped_networks(void)
{
    return read_networks(WORLD_ROOT "/networks/g-bots.weights");
}

START_TEST(they_meet_their_targets_on_held_out_layouts)
{
    networks_t networks = shipped_networks();
    evaluation_t evaluation = evaluate_networks(&networks, sample_or_full(40, 500));
    const scores_t *neural = &evaluation.methods[BALLISTICS_NEURAL],
                   *simulate = &evaluation.methods[BALLISTICS_SIMULATE];
    ck_assert_double_gt(simulate->hit_rate, 0.98 * simulate->throw_rate);
    ck_assert_double_gt(neural->hit_rate, evaluation.methods[BALLISTICS_STRAIGHT].hit_rate);
    ck_assert_double_ge(neural->hit_rate, 0.7 * simulate->hit_rate);
    ck_assert_double_lt(neural->error, evaluation.constant_acceleration_error / 2);
    networks_release(&networks);
}

static void as_launch(shot_request_t *request, gravity_t *field, random_t *random)
{
    (void)field, (void)random;
    request->body.radius = SCALE_BOT_RADIUS;
    request->max_speed = SCALE_LAUNCH_SPEED;
}

static void on_the_move(shot_request_t *request, gravity_t *field, random_t *random)
{
    vec2_t up = vec2_sub(request->body.position, gravity_nearest_planet(field, request->body.position)->position);
    request->body.velocity = vec2_scale(vec2_left(vec2_unit(up)), random_between(random, -4, 4));
}

static void on_one_planet(shot_request_t *request, gravity_t *field, random_t *random)
{
    const planet_t *home = gravity_nearest_planet(field, request->body.position);
    request->target.position = sample_stand(home, random);
}

static void at_a_flying_bot(shot_request_t *request, gravity_t *field, random_t *random)
{
    request->target = sample_flight(field, random);
    request->target.radius = SCALE_BOT_RADIUS;
    request->target_falls = true;
}

static void through_air(shot_request_t *request, gravity_t *field, random_t *random)
{
    (void)request;
    field->drag = random_between(random, 0.1, SCALE_MAX_DRAG);
}

/* They circle the first one in 80 s. */
static void among_moving_planets(shot_request_t *request, gravity_t *field, random_t *random)
{
    (void)random;
    field->moves = true;
    for (size_t i = 1; i < field->planet_count; i++) {
        field->planets[i].hub = field->planets[0].position;
        field->planets[i].rate = 2 * M_PI / 80;
    }
    request->body.velocity = gravity_ground_velocity(field, request->body.position);
    request->ground = gravity_nearest_planet(field, request->target.position);
    request->target.velocity = planet_velocity(request->ground);
}

static void compare(const char *kind, void (*vary)(shot_request_t *, gravity_t *, random_t *))
{
    networks_t networks = shipped_networks();
    random_t random = {.key = 1};
    int hits[EVALUATION_METHODS] = {0}, simulated_throws = 0;
    for (int i = sample_or_full(300, 3000); i > 0; i--) {
        gravity_t field = scale_random_layout(&random);
        shot_request_t request = sample_throw(&field, &random);
        vary(&request, &field, &random);
        for (int method = 0; method < EVALUATION_METHODS; method++) {
            aim_t aim;
            if (ballistics_aim(&(ballistics_t){method, &field, &networks}, &request, &aim)) {
                ck_assert_double_le(aim.speed, request.max_speed);
                simulated_throws += method == BALLISTICS_SIMULATE;
                hits[method] += throw_hits(&field, &request, &aim, 0.02);
            }
        }
    }
    printf("%s: straight %d, simulate %d, neural %d\n", kind, hits[0], hits[1], hits[2]);
    fflush(stdout);
    ck_assert_double_gt(hits[BALLISTICS_SIMULATE], 0.9 * simulated_throws);
    ck_assert_int_gt(hits[BALLISTICS_NEURAL], hits[BALLISTICS_STRAIGHT]);
    ck_assert_double_gt(hits[BALLISTICS_NEURAL], 0.6 * hits[BALLISTICS_SIMULATE]);
    networks_release(&networks);
}

START_TEST(they_serve_for_other_throws_and_for_launches)
{
    compare("launches", as_launch);
    compare("on the move", on_the_move);
    compare("on one planet", on_one_planet);
    compare("at a flying bot", at_a_flying_bot);
    compare("through air", through_air);
    compare("among moving planets", among_moving_planets);
}

/* A slow lob gives the target time to get away. */
START_TEST(a_bot_nearby_gets_the_fastest_throw_that_the_arm_and_the_wheel_can_give)
{
    networks_t networks = shipped_networks();
    gravity_t field = standard_layout();
    int fast = 0;
    for (int i = 0; i < 40; i++) {
        const planet_t *planet = &field.planets[i % 4];
        shot_request_t request = {{planet_point(planet, i, 0.7), vec2_polar(i + M_PI / 2, 3.5), 0.3},
                                  16,
                                  {planet_point(planet, i + 0.7, 2), .radius = 0.7}};
        aim_t aim;
        fast += ballistics_aim(&(ballistics_t){BALLISTICS_NEURAL, &field, &networks}, &request, &aim) &&
                aim.speed > 15 && throw_hits(&field, &request, &aim, 0.01);
    }
    ck_assert_int_ge(fast, 38);
    networks_release(&networks);
}

START_TEST(the_weights_of_version_1_still_aim_and_leave_air_to_the_simulator)
{
    networks_t networks = read_networks(WORLD_ROOT "/tests/released/g-bots.weights");
    evaluation_t evaluation = evaluate_networks(&networks, 10);
    ck_assert_double_gt(evaluation.methods[BALLISTICS_NEURAL].hit_rate,
                        0.7 * evaluation.methods[BALLISTICS_SIMULATE].hit_rate);
    ck_assert_double_lt(evaluation.methods[BALLISTICS_NEURAL].error, 0.02);
    gravity_t field = standard_layout();
    ck_assert(ballistics_networks_cover(&(ballistics_t){BALLISTICS_NEURAL, &field, &networks}));
    field.drag = 0.01;
    ck_assert(!ballistics_networks_cover(&(ballistics_t){BALLISTICS_NEURAL, &field, &networks}));
    networks_release(&networks);
}

static int count_right_paths(void (*vary)(shot_request_t *, gravity_t *, random_t *))
{
    networks_t networks = shipped_networks();
    random_t random = {.key = 2};
    int right = 0;
    for (int i = 0; i < 500; i++) {
        gravity_t field = scale_random_layout(&random);
        if (vary) {
            vary(&(shot_request_t){0}, &field, &random);
        }
        flight_t rock = sample_flight(&field, &random);
        field = gravity_after(&field, rock.age);
        rock.age = 0;
        vec2_t path[20];
        ballistics_path(&(ballistics_t){BALLISTICS_NEURAL, &field, &networks}, &rock, 0.1, 20, path);
        double worst = 0;
        const planet_t *ground = NULL;
        for (int j = 0; j < 20; j++) {
            ground = ground ? ground : flight_advance(&rock, &field, 0.1, 0.02);
            vec2_t place = ground ? planet_carry(ground, rock.position, rock.age, 0.1 * (j + 1)) : rock.position;
            worst = fmax(worst, vec2_distance(path[j], place));
        }
        right += worst < SCALE_BOT_RADIUS;
    }
    networks_release(&networks);
    printf("%d of 500 paths are right\n", right);
    fflush(stdout);
    return right;
}

START_TEST(a_path_of_two_seconds_is_mostly_right_to_a_bots_radius_landing_included)
{
    ck_assert_int_gt(count_right_paths(NULL), 475);
    ck_assert_int_gt(count_right_paths(through_air), 475);
    ck_assert_int_gt(count_right_paths(among_moving_planets), 450);
}

START_TEST(the_simulator_answers_in_a_field_that_they_were_not_trained_on)
{
    gravity_t standard = standard_layout();
    gravity_t fields[] = {standard, standard, standard, standard, standard, standard};
    fields[0].law = GRAVITY_UNIFORM;
    fields[1].law = GRAVITY_NONE;
    fields[2].drag = 0.4;
    fields[3].planet_count = 1;
    fields[4].planets[1].mass *= 2;
    fields[5].planets[1] = (planet_t){{7, -13}, 28, 2};
    networks_t networks = shipped_networks();
    ck_assert(ballistics_networks_cover(&(ballistics_t){BALLISTICS_NEURAL, &standard, &networks}));
    shot_request_t request = {{{0, 0}, {1, 0}, 0.3}, 16, {{5, 1}, .radius = 0.7}};
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        ballistics_t neural = {BALLISTICS_NEURAL, &fields[i], &networks}, simulate = {BALLISTICS_SIMULATE, &fields[i]};
        aim_t aim, expected;
        ck_assert(ballistics_aim(&neural, &request, &aim) && ballistics_aim(&simulate, &request, &expected));
        ck_assert_double_eq(aim.angle, expected.angle);
        ck_assert_double_eq(ballistics_predict(&neural, &request.body, 1).x,
                            ballistics_predict(&simulate, &request.body, 1).x);
    }
    networks_release(&networks);
}

UNIT_TESTS(a_bot_nearby_gets_the_fastest_throw_that_the_arm_and_the_wheel_can_give,
           the_weights_of_version_1_still_aim_and_leave_air_to_the_simulator,
           they_meet_their_targets_on_held_out_layouts, they_serve_for_other_throws_and_for_launches,
           a_path_of_two_seconds_is_mostly_right_to_a_bots_radius_landing_included,
           the_simulator_answers_in_a_field_that_they_were_not_trained_on)
