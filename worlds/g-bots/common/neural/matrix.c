#include "common/neural/matrix.h"

#include <muster/alloc.h>
#include <stdlib.h>
#include <string.h>

/* Wider registers do the same operations, more of them at once. */
#if defined(__x86_64__) && !defined(__clang__)
#define WIDEST_REGISTERS __attribute__((target_clones("avx2", "default")))
#else
#define WIDEST_REGISTERS
#endif

enum { LANES = 8, ACCUMULATORS = 8, CACHE_LINE = 64 };
typedef float lanes_t __attribute__((vector_size(LANES * sizeof(float)), aligned(sizeof(float)), may_alias));

float *matrix_new(size_t count)
{
    float *numbers = aligned_alloc(CACHE_LINE, count * sizeof *numbers);
    if (!numbers) {
        alloc_failed();
    }
    return memset(numbers, 0, count * sizeof *numbers);
}

/* A tile of `height` rows and `width` times LANES columns, which stays in registers while it is summed. */
static inline __attribute__((always_inline)) void
add_tile(float *sum, const matrix_t *left, size_t row, const float *right, size_t columns, size_t height, size_t width)
{
    lanes_t tile[ACCUMULATORS];
    for (size_t i = 0; i < height * width; i++) {
        tile[i] = ((const lanes_t *)(sum + (row + i / width) * columns))[i % width];
    }
    for (size_t k = 0; k < left->columns; k++) {
        const float *factors = left->at + row * left->row_stride + k * left->column_stride;
        for (size_t i = 0; i < height * width; i++) {
            tile[i] += factors[i / width * left->row_stride] * ((const lanes_t *)(right + k * columns))[i % width];
        }
    }
    for (size_t i = 0; i < height * width; i++) {
        ((lanes_t *)(sum + (row + i / width) * columns))[i % width] = tile[i];
    }
}

WIDEST_REGISTERS void matrix_add_product(float *sum, matrix_t left, const float *right, size_t columns)
{
    size_t row = 0;
    for (; row + 4 <= left.rows; row += 4) {
        for (size_t column = 0; column < columns; column += MATRIX_COLUMN_GROUP / 2) {
            add_tile(sum + column, &left, row, right + column, columns, 4, 2);
        }
    }
    for (; row < left.rows; row++) {
        for (size_t column = 0; column < columns; column += MATRIX_COLUMN_GROUP) {
            add_tile(sum + column, &left, row, right + column, columns, 1, 4);
        }
    }
}

WIDEST_REGISTERS void matrix_activate(float *activations, const float *sums, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        float gate = sums[i] * 0.25F + 0.5F;
        gate = gate < 0 ? 0 : gate;
        activations[i] = sums[i] * (gate > 1 ? 1 : gate);
    }
}

WIDEST_REGISTERS void matrix_apply_slopes(float *restrict gradients, const float *restrict sums, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        float slope = sums[i] * 0.5F + 0.5F;
        slope = sums[i] < -2 ? 0 : slope;
        gradients[i] *= sums[i] > 2 ? 1 : slope;
    }
}
