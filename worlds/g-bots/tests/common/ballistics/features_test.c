#include "common/ballistics/features.h"
#include "common/gravity/networks.h"
#include "common/gravity/scale.h"
#include "support/unit.h"
#include "tests/standard_layout.h"
#include "train/samples.h"

/* A reflection, a turn and a shift. */
static vec2_t moved(vec2_t point)
{
    return (vec2_t){0.6 * point.x + 0.8 * point.y + 100, 0.8 * point.x - 0.6 * point.y - 7};
}

START_TEST(the_inputs_ignore_place_direction_handedness_order_and_pace)
{
    random_t random = {.key = 1};
    for (int round = 0; round < 50; round++) {
        gravity_t field = scale_random_layout(&random);
        field.drag = 0.1;
        gravity_t other = field;
        other.drag = 0.2;
        for (size_t i = 0; i < field.planet_count; i++) {
            const planet_t *planet = &field.planets[field.planet_count - 1 - i];
            other.planets[i] = (planet_t){moved(planet->position), 4 * planet->mass, planet->radius};
        }
        shot_request_t request = sample_throw(&field, &random);
        float inputs[NETWORKS_INPUTS], others[NETWORKS_INPUTS];
        features_encode(&field, &request.body, request.target.position, 15, inputs);
        features_encode(&other, &(flight_t){moved(request.body.position), .radius = request.body.radius},
                        moved(request.target.position), 30, others);
        for (int i = 0; i < NETWORKS_INPUTS; i++) {
            ck_assert_float_eq_tol(inputs[i], others[i], 1e-4F);
        }
    }
}

START_TEST(a_line_of_no_length_at_a_planets_centre_gives_finite_inputs)
{
    gravity_t field = standard_layout();
    float inputs[NETWORKS_INPUTS];
    features_encode(&field, &(flight_t){field.planets[0].position}, field.planets[0].position, 16, inputs);
    for (int i = 0; i < NETWORKS_INPUTS; i++) {
        ck_assert_float_finite(inputs[i]);
    }
}

UNIT_TESTS(the_inputs_ignore_place_direction_handedness_order_and_pace,
           a_line_of_no_length_at_a_planets_centre_gives_finite_inputs)
