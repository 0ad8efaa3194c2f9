#include "common/neural/perceptron.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool perceptron_check_shape(const perceptron_shape_t *shape, problem_t *problem)
{
    if (shape->layer_count < 1 || shape->layer_count > PERCEPTRON_MAX_LAYERS) {
        return problem_set(problem, "it has %zu layers, and must have 1 to %d", shape->layer_count,
                           PERCEPTRON_MAX_LAYERS);
    }
    for (size_t i = 0; i <= shape->layer_count; i++) {
        size_t width = shape->widths[i];
        size_t group = i == 0 ? 1 : MATRIX_COLUMN_GROUP;
        if (width == 0 || width > PERCEPTRON_MAX_WIDTH || width % group != 0) {
            return problem_set(problem, "a layer is %zu wide, and must be a multiple of %zu up to %d", width, group,
                               PERCEPTRON_MAX_WIDTH);
        }
    }
    return true;
}

size_t perceptron_offset(const perceptron_shape_t *shape, size_t layer)
{
    size_t offset = 0;
    for (size_t i = 0; i < layer; i++) {
        offset += (shape->widths[i] + 1) * shape->widths[i + 1];
    }
    return offset;
}

perceptron_t perceptron_make(const perceptron_shape_t *shape)
{
    size_t count = perceptron_offset(shape, shape->layer_count);
    return (perceptron_t){*shape, matrix_new(count), count};
}

void perceptron_release(perceptron_t *self)
{
    free(self->parameters);
    *self = (perceptron_t){0};
}

void perceptron_randomise(perceptron_t *self, random_t *random)
{
    const perceptron_shape_t *shape = &self->shape;
    for (size_t layer = 0; layer < shape->layer_count; layer++) {
        float *weights = self->parameters + perceptron_offset(shape, layer);
        double bound = (layer + 1 < shape->layer_count ? 2.5 : 0.1) / sqrt((double)shape->widths[layer]);
        for (size_t i = 0; i < shape->widths[layer] * shape->widths[layer + 1]; i++) {
            weights[i] = (float)random_between(random, -bound, bound);
        }
    }
}

void perceptron_sum(const perceptron_t *self, size_t layer, const float *inputs, size_t count, float *sums)
{
    size_t from = self->shape.widths[layer], to = self->shape.widths[layer + 1];
    const float *weights = self->parameters + perceptron_offset(&self->shape, layer);
    for (size_t row = 0; row < count; row++) {
        memcpy(sums + row * to, weights + from * to, to * sizeof *sums);
    }
    matrix_add_product(sums, matrix_of(inputs, count, from), weights, to);
}

void perceptron_run(const perceptron_t *self, const float *inputs, float *outputs)
{
    float sums[PERCEPTRON_MAX_WIDTH], activations[PERCEPTRON_MAX_WIDTH];
    size_t last = self->shape.layer_count - 1;
    for (size_t layer = 0; layer < last; layer++) {
        perceptron_sum(self, layer, inputs, 1, sums);
        matrix_activate(activations, sums, self->shape.widths[layer + 1]);
        inputs = activations;
    }
    perceptron_sum(self, last, inputs, 1, outputs);
}
