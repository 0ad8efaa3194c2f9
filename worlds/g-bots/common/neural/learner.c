#include "common/neural/learner.h"

#include <math.h>
#include <muster/alloc.h>
#include <stdlib.h>
#include <string.h>

#define MEAN_MEMORY 0.9F
#define SQUARE_MEMORY 0.99F
#define DECAY 0.02F

/* Keeps the averages of an unused parameter clear of denormal numbers, which are slow. */
#define TINY 1e-12F

/* A batch on its way between two layers. */
typedef struct {
    float *sums, *activations, *gradients;
} layer_batch_t;

struct learner {
    perceptron_t *perceptron;
    size_t batch_size;
    layer_batch_t layers[PERCEPTRON_MAX_LAYERS + 1];
    float *transposed; /* one layer's weights */
    float *gradient, *mean, *mean_square;
    float mean_weight, square_weight; /* of all the steps so far in those averages */
};

learner_t *learner_new(perceptron_t *perceptron, size_t batch_size)
{
    learner_t *self = alloc_zeroed(1, sizeof *self);
    size_t count = perceptron->parameter_count;
    *self = (learner_t){.perceptron = perceptron,
                        .batch_size = batch_size,
                        .transposed = matrix_new(count),
                        .gradient = matrix_new(count),
                        .mean = matrix_new(count),
                        .mean_square = matrix_new(count)};
    for (size_t i = 0; i <= perceptron->shape.layer_count; i++) {
        size_t size = batch_size * perceptron->shape.widths[i];
        self->layers[i] = (layer_batch_t){matrix_new(size), matrix_new(size), matrix_new(size)};
    }
    return self;
}

void learner_destroy(learner_t **self)
{
    learner_t *learner = *self;
    if (!learner) {
        return;
    }
    for (size_t i = 0; i < COUNT_OF(learner->layers); i++) {
        free(learner->layers[i].sums);
        free(learner->layers[i].activations);
        free(learner->layers[i].gradients);
    }
    free(learner->transposed);
    free(learner->gradient);
    free(learner->mean);
    free(learner->mean_square);
    free(learner);
    *self = NULL;
}

float *learner_inputs(learner_t *self, size_t row)
{
    return self->layers[0].activations + row * self->perceptron->shape.widths[0];
}

const float *learner_outputs(const learner_t *self, size_t row)
{
    const perceptron_shape_t *shape = &self->perceptron->shape;
    return self->layers[shape->layer_count].sums + row * shape->widths[shape->layer_count];
}

float *learner_output_gradients(learner_t *self, size_t row)
{
    const perceptron_shape_t *shape = &self->perceptron->shape;
    return self->layers[shape->layer_count].gradients + row * shape->widths[shape->layer_count];
}

void learner_forward(learner_t *self)
{
    const perceptron_shape_t *shape = &self->perceptron->shape;
    for (size_t layer = 0; layer < shape->layer_count; layer++) {
        layer_batch_t *next = &self->layers[layer + 1];
        size_t size = self->batch_size * shape->widths[layer + 1];
        perceptron_sum(self->perceptron, layer, self->layers[layer].activations, self->batch_size, next->sums);
        if (layer + 1 < shape->layer_count) {
            matrix_activate(next->activations, next->sums, size);
        } else {
            memset(next->gradients, 0, size * sizeof(float));
        }
    }
}

static void add_layer_gradient(learner_t *self, size_t layer)
{
    const perceptron_shape_t *shape = &self->perceptron->shape;
    size_t from = shape->widths[layer], to = shape->widths[layer + 1];
    float *gradient = self->gradient + perceptron_offset(shape, layer);
    const float *after = self->layers[layer + 1].gradients;
    matrix_t inputs = matrix_of(self->layers[layer].activations, self->batch_size, from);
    matrix_t ones = {.at = &(float){1}, .rows = 1, .columns = self->batch_size};
    matrix_add_product(gradient, matrix_transposed(inputs), after, to);
    matrix_add_product(gradient + from * to, ones, after, to);
}

static void pass_back(learner_t *self, size_t layer)
{
    const perceptron_shape_t *shape = &self->perceptron->shape;
    size_t from = shape->widths[layer], to = shape->widths[layer + 1];
    const float *weights = self->perceptron->parameters + perceptron_offset(shape, layer);
    for (size_t i = 0; i < from; i++) {
        for (size_t j = 0; j < to; j++) {
            self->transposed[j * from + i] = weights[i * to + j];
        }
    }
    layer_batch_t *before = &self->layers[layer];
    matrix_t after = matrix_of(self->layers[layer + 1].gradients, self->batch_size, to);
    memset(before->gradients, 0, self->batch_size * from * sizeof(float));
    matrix_add_product(before->gradients, after, self->transposed, from);
    matrix_apply_slopes(before->gradients, before->sums, self->batch_size * from);
}

const float *learner_backward(learner_t *self)
{
    memset(self->gradient, 0, self->perceptron->parameter_count * sizeof(float));
    for (size_t layer = self->perceptron->shape.layer_count; layer-- > 0;) {
        add_layer_gradient(self, layer);
        if (layer > 0) {
            pass_back(self, layer);
        }
    }
    return self->gradient;
}

void learner_step(learner_t *self, double rate)
{
    self->mean_weight += (1 - MEAN_MEMORY) * (1 - self->mean_weight);
    self->square_weight += (1 - SQUARE_MEMORY) * (1 - self->square_weight);
    float stride = (float)rate * sqrtf(self->square_weight) / self->mean_weight;
    float kept = 1 - (float)rate * DECAY;
    float *parameters = self->perceptron->parameters, *mean = self->mean, *mean_square = self->mean_square;
    for (size_t i = 0; i < self->perceptron->parameter_count; i++) {
        float gradient = self->gradient[i] + TINY;
        mean[i] += (1 - MEAN_MEMORY) * (gradient - mean[i]);
        mean_square[i] += (1 - SQUARE_MEMORY) * (gradient * gradient - mean_square[i]);
        float moved = kept * parameters[i] - stride * mean[i] / (sqrtf(mean_square[i]) + 1e-6F);
        moved = moved < -PERCEPTRON_MAX_PARAMETER ? -PERCEPTRON_MAX_PARAMETER : moved;
        parameters[i] = moved > PERCEPTRON_MAX_PARAMETER ? PERCEPTRON_MAX_PARAMETER : moved;
    }
}
