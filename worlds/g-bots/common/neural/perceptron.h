/* A multilayer perceptron: fully connected layers, of which the last is linear. */
#pragma once

#include "common/neural/matrix.h"

#include <muster/problem.h>
#include <muster/random.h>

enum { PERCEPTRON_MAX_LAYERS = 6, PERCEPTRON_MAX_WIDTH = 256 };

/* Training keeps every parameter within plus or minus this, so that a file can hold them as fixed-point numbers. */
#define PERCEPTRON_MAX_PARAMETER 8.0F

/* Layer i turns widths[i] numbers into widths[i + 1]. */
typedef struct {
    size_t layer_count;
    size_t widths[PERCEPTRON_MAX_LAYERS + 1];
} perceptron_shape_t;

typedef struct {
    perceptron_shape_t shape;
    float *parameters; /* layer after layer: a row of weights for each input, and then a row of biases */
    size_t parameter_count;
} perceptron_t;

/* Every width but the first must be a multiple of MATRIX_COLUMN_GROUP, and all within the limits above. */
bool perceptron_check_shape(const perceptron_shape_t *shape, problem_t *problem);

/* Of a shape that passes the check. Every parameter is zero. */
perceptron_t perceptron_make(const perceptron_shape_t *shape);
void perceptron_release(perceptron_t *self);

/* Draws weights from which training can start. The outputs start near zero. */
void perceptron_randomise(perceptron_t *self, random_t *random);

/* Where a layer's parameters begin. */
size_t perceptron_offset(const perceptron_shape_t *shape, size_t layer);

/* One layer's sums, before activation, for `count` rows of inputs. */
void perceptron_sum(const perceptron_t *self, size_t layer, const float *inputs, size_t count, float *sums);

void perceptron_run(const perceptron_t *self, const float *inputs, float *outputs);
