#include "common/neural/learner.h"
#include "support/unit.h"

#include <math.h>

enum { BATCH = 18 };

static const perceptron_shape_t shape = {3, {32, 64, 32, 32}};

/* Half the squared error of output 0 as the product of inputs 0 and 1, which no linear map comes near. */
static double study(learner_t *learner, random_t *random)
{
    for (size_t row = 0; row < BATCH; row++) {
        learner_inputs(learner, row)[0] = (float)random_between(random, -2, 2);
        learner_inputs(learner, row)[1] = (float)random_between(random, -2, 2);
    }
    learner_forward(learner);
    double loss = 0;
    for (size_t row = 0; row < BATCH; row++) {
        const float *inputs = learner_inputs(learner, row);
        double error = (double)learner_outputs(learner, row)[0] - inputs[0] * inputs[1];
        learner_output_gradients(learner, row)[0] = (float)error;
        loss += error * error / 2;
    }
    return loss;
}

START_TEST(backpropagation_agrees_with_finite_differences)
{
    perceptron_t network = perceptron_make(&shape);
    random_t random = {.key = 1};
    for (size_t i = 0; i < network.parameter_count; i++) {
        network.parameters[i] = (float)random_normal(&random) * (i < perceptron_offset(&shape, 1) ? 1 : 0.15F);
    }
    learner_t *learner = learner_new(&network, BATCH);
    study(learner, &(random_t){.key = 2});
    const float *gradient = learner_backward(learner);
    int telling = 0;
    for (size_t i = 0; i < network.parameter_count; i += 16) {
        float kept = network.parameters[i];
        network.parameters[i] = kept + 0.002F;
        double above = study(learner, &(random_t){.key = 2});
        network.parameters[i] = kept - 0.002F;
        double slope = (above - study(learner, &(random_t){.key = 2})) / 0.004;
        network.parameters[i] = kept;
        ck_assert_double_eq_tol(gradient[i], slope, 0.02 + 0.01 * fabs(slope));
        telling += fabs(slope) > 0.2;
    }
    ck_assert_int_gt(telling, 50);
    learner_destroy(&learner);
    perceptron_release(&network);
}

START_TEST(a_perceptron_learns_to_multiply)
{
    perceptron_t network = perceptron_make(&shape);
    random_t random = {.key = 3};
    perceptron_randomise(&network, &random);
    learner_t *learner = learner_new(&network, BATCH);
    for (int step = 600; step > 0; step--) {
        study(learner, &random);
        learner_backward(learner);
        learner_step(learner, 0.01 * step / 600);
    }
    float outputs[32];
    perceptron_run(&network, (float[32]){1.5F, -1}, outputs);
    ck_assert_float_eq_tol(outputs[0], -1.5F, 0.05F);
    perceptron_run(&network, (float[32]){-0.5F, -1.5F}, outputs);
    ck_assert_float_eq_tol(outputs[0], 0.75F, 0.05F);
    learner_destroy(&learner);
    perceptron_release(&network);
}

UNIT_TESTS(backpropagation_agrees_with_finite_differences, a_perceptron_learns_to_multiply)
