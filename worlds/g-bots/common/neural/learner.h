/* Trains a perceptron by backpropagation and AdamW, a batch at a time. The caller owns the loss: it fills in the
 * inputs, goes forward, writes the loss's gradient for each row of outputs, goes backward, and steps. */
#pragma once

#include "common/neural/perceptron.h"

typedef struct learner learner_t;

/* Borrows `perceptron`. */
learner_t *learner_new(perceptron_t *perceptron, size_t batch_size);
void learner_destroy(learner_t **self);

float *learner_inputs(learner_t *self, size_t row);

/* Computes every row's outputs, and zeroes their gradients. */
void learner_forward(learner_t *self);
const float *learner_outputs(const learner_t *self, size_t row);
float *learner_output_gradients(learner_t *self, size_t row);

/* Returns the gradient of the batch's summed loss, in the order of the parameters. */
const float *learner_backward(learner_t *self);

/* Moves each parameter by up to about `rate`. */
void learner_step(learner_t *self, double rate);
