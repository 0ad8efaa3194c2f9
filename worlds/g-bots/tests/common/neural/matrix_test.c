#include "common/neural/matrix.h"
#include "support/unit.h"

#include <muster/random.h>

enum { ROWS = 7, INNER = 5, COLUMNS = 2 * MATRIX_COLUMN_GROUP };

static void fill(float *numbers, int count, random_t *random)
{
    for (int i = 0; i < count; i++) {
        numbers[i] = (float)random_normal(random);
    }
}

START_TEST(a_product_has_the_very_bits_of_the_plain_loop)
{
    float left[ROWS * INNER], right[INNER * COLUMNS], sum[ROWS * COLUMNS], expected[ROWS * COLUMNS];
    random_t random = {.key = 1};
    fill(left, ROWS * INNER, &random);
    fill(right, INNER * COLUMNS, &random);
    fill(sum, ROWS * COLUMNS, &random);
    memcpy(expected, sum, sizeof sum);
    for (int i = 0; i < ROWS * COLUMNS; i++) {
        for (int k = 0; k < INNER; k++) {
            expected[i] += left[k * ROWS + i / COLUMNS] * right[k * COLUMNS + i % COLUMNS];
        }
    }
    matrix_add_product(sum, matrix_transposed(matrix_of(left, INNER, ROWS)), right, COLUMNS);
    ck_assert_mem_eq(sum, expected, sizeof sum);
}

START_TEST(the_activation_joins_zero_to_the_identity)
{
    const float sums[] = {-3, -2, -1, 0, 1, 2, 3}, expected[] = {0, 0, -0.25F, 0, 0.75F, 2, 3};
    float activations[7];
    matrix_activate(activations, sums, 7);
    for (int i = 0; i < 7; i++) {
        ck_assert_float_eq(activations[i], expected[i]);
    }
}

UNIT_TESTS(a_product_has_the_very_bits_of_the_plain_loop, the_activation_joins_zero_to_the_identity)
