/* The arithmetic of a perceptron. Unlike a BLAS, it adds in one fixed order, so every processor gets the same bits. */
#pragma once

#include <stddef.h>

/* The columns of a product come in multiples of this. */
enum { MATRIX_COLUMN_GROUP = 32 };

/* Element (i, j) is at[i * row_stride + j * column_stride]. */
typedef struct {
    const float *at;
    size_t rows, columns;
    size_t row_stride, column_stride;
} matrix_t;

static inline matrix_t matrix_of(const float *at, size_t rows, size_t columns)
{
    return (matrix_t){at, rows, columns, columns, 1};
}

static inline matrix_t matrix_transposed(matrix_t self)
{
    return (matrix_t){self.at, self.columns, self.rows, self.column_stride, self.row_stride};
}

/* Zeroed room for a multiple of MATRIX_COLUMN_GROUP numbers, on a cache line's edge. Release it with free(). */
float *matrix_new(size_t count);

/* Adds `left` times `right` to `sum`. Both of these lie row after row, and have `columns` columns. */
void matrix_add_product(float *sum, matrix_t left, const float *right, size_t columns);

/* The activation: 0 below -2, the identity above 2, and a parabola between. */
void matrix_activate(float *activations, const float *sums, size_t count);

/* Multiplies each gradient by the activation's slope at its sum. */
void matrix_apply_slopes(float *restrict gradients, const float *restrict sums, size_t count);
