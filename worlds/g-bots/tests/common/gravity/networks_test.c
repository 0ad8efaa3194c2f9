#include "common/gravity/networks.h"
#include "support/unit.h"

/* Places in a file of two networks with one layer each. */
enum { VERSION_AT = 14, LAYERS_AT = 16, INPUTS_AT = 18, OUTPUTS_AT = 20, WEIGHTS_AT = 22 };
enum { SECOND_AT = WEIGHTS_AT + 2 * 67 * 96, SIZE = SECOND_AT + 6 + 2 * 67 * 32 + 4 };

static buffer_t small_file(void)
{
    networks_t networks = {perceptron_make(&(perceptron_shape_t){1, {66, 96}}),
                           perceptron_make(&(perceptron_shape_t){1, {66, 32}})};
    memcpy(networks.aiming.parameters, (float[]){1.5F, -0.1F, 100, -100}, 4 * sizeof(float));
    networks.prediction.parameters[67 * 32 - 1] = -2;
    buffer_t saved = {0};
    networks_write(&networks, &saved);
    networks_release(&networks);
    return saved;
}

static void assert_refused(bytes_t saved, const char *cause)
{
    networks_t networks;
    problem_t problem;
    ck_assert(!networks_read(&networks, saved, &problem));
    assert_contains(problem.text, cause);
}

START_TEST(the_file_is_laid_out_as_the_manual_says)
{
    buffer_t saved = small_file();
    ck_assert_uint_eq(saved.size, SIZE);
    ck_assert_mem_eq(saved.data, "muster-weights\2\0\1\0\x42\0\x60\0\0\x18", WEIGHTS_AT + 2);
    buffer_release(&saved);
}

START_TEST(weights_read_back_rounded_and_bounded)
{
    buffer_t saved = small_file();
    networks_t networks;
    ck_assert(networks_read(&networks, buffer_bytes(&saved), &(problem_t){0}));
    const float expected[] = {1.5F, -410.0F / 4096, 32767.0F / 4096, -8};
    ck_assert_mem_eq(networks.aiming.parameters, expected, sizeof expected);
    ck_assert_float_eq(networks.prediction.parameters[67 * 32 - 1], -2);
    networks_release(&networks);
    buffer_release(&saved);
}

START_TEST(a_file_cut_anywhere_is_called_truncated)
{
    buffer_t saved = small_file();
    for (size_t size = 0; size < SIZE; size += size < 30 || size > SIZE - 110 ? 1 : 97) {
        assert_refused((bytes_t){saved.data, size}, "truncated");
    }
    buffer_release(&saved);
}

START_TEST(each_flaw_is_named)
{
    static const struct {
        size_t at;
        char byte;
        const char *cause;
    } flaws[] = {
        {0, '#', "not a file of weights"},
        {VERSION_AT, 0, "format version 0"},
        {VERSION_AT, 1, "it has 66 inputs and 96 outputs, and must have 64 and 96"},
        {VERSION_AT, 3, "format version 3, and this Muster reads versions 1 to 2"},
        {LAYERS_AT, 0, "the aiming network has the wrong shape: it has 0 layers"},
        {LAYERS_AT + 1, 1, "it has 257 layers"},
        {INPUTS_AT, 32, "it has 32 inputs and 96 outputs, and must have 66 and 96"},
        {OUTPUTS_AT, 65, "a layer is 65 wide"},
        {OUTPUTS_AT + 1, 1, "a layer is 352 wide"},
        {SECOND_AT + 4, 64, "the prediction network has the wrong shape: it has 66 inputs and 64 outputs"},
        {WEIGHTS_AT + 100, 1, "checksum"},
    };
    for (size_t i = 0; i < sizeof flaws / sizeof *flaws; i++) {
        buffer_t saved = small_file();
        saved.data[flaws[i].at] = flaws[i].byte;
        assert_refused(buffer_bytes(&saved), flaws[i].cause);
        buffer_release(&saved);
    }
}

START_TEST(bytes_after_the_end_are_refused)
{
    buffer_t saved = small_file();
    buffer_add(&saved, "\n");
    assert_refused(buffer_bytes(&saved), "the weights end after 17184 bytes, but the file has 17185");
    buffer_release(&saved);
}

UNIT_TESTS(the_file_is_laid_out_as_the_manual_says, weights_read_back_rounded_and_bounded,
           a_file_cut_anywhere_is_called_truncated, each_flaw_is_named, bytes_after_the_end_are_refused)
