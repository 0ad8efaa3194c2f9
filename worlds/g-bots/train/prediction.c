/* The prediction network learns from whole flights, each up to the moment when it lands. */
#include "common/ballistics/neural.h"
#include "train/batches.h"
#include "train/samples.h"

typedef struct {
    size_t moments;
    vec2_t corrections[NEURAL_MOMENTS];
} course_t;

static course_t draw_course(random_t *random, float *inputs)
{
    gravity_t field = sample_layout(random);
    flight_t start = sample_flight(&field, random), body = start;
    axes_t axes = neural_look_ahead(&field, &start, inputs);
    vec2_t acceleration = flight_acceleration(&start, &field);
    course_t course = {0};
    /* Flying on a little below the surface gives the moment after a landing, which a forecast needs to find it. */
    body.radius = -2;
    while (course.moments < NEURAL_MOMENTS &&
           !flight_advance(&body, &field, NEURAL_MOMENT_INTERVAL, NEURAL_MOMENT_INTERVAL / 4)) {
        double seconds = (double)(course.moments + 1) * NEURAL_MOMENT_INTERVAL;
        vec2_t error = vec2_sub(body.position, flight_extrapolate(&start, acceleration, seconds));
        course.corrections[course.moments++] = axes_from_world(&axes, vec2_scale(error, 2 / (seconds * seconds)));
    }
    return course;
}

/* The loss is the length of each moment's error, rounded off near zero. */
static void learn_course(const course_t *course, const float *outputs, float *gradients)
{
    for (size_t i = 0; i < course->moments; i++) {
        vec2_t error = vec2_sub((vec2_t){outputs[2 * i], outputs[2 * i + 1]}, course->corrections[i]);
        double length = vec2_length(error) + 0.01;
        gradients[2 * i] = (float)(error.x / length);
        gradients[2 * i + 1] = (float)(error.y / length);
    }
}

void prediction_batch(learner_t *learner, random_t *random)
{
    course_t courses[BATCH_SIZE];
    for (size_t row = 0; row < BATCH_SIZE; row++) {
        courses[row] = draw_course(random, learner_inputs(learner, row));
    }
    learner_forward(learner);
    for (size_t row = 0; row < BATCH_SIZE; row++) {
        learn_course(&courses[row], learner_outputs(learner, row), learner_output_gradients(learner, row));
    }
}
