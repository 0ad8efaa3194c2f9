#include "common/gravity/networks.h"

#include <muster/maths.h>
#include <string.h>
#include <xxhash.h>

#define PARAMETER_UNIT (32768 / PERCEPTRON_MAX_PARAMETER)

enum { MAGIC_SIZE = sizeof NETWORKS_MAGIC - 1, WORD_SIZE = 2, CHECKSUM_SIZE = 4 };

typedef struct {
    bytes_t saved;
    size_t at;
    size_t inputs; /* that its version has */
    problem_t *problem;
} reader_t;

static bool has_more(const reader_t *self, size_t size)
{
    return self->saved.size - self->at >= size ||
           problem_set(self->problem, "the weights are truncated: they end after %zu bytes, and need at least %zu",
                       self->saved.size, self->at + size);
}

static size_t take(reader_t *self, size_t size)
{
    size_t number = 0;
    for (size_t i = 0; i < size; i++) {
        number |= (size_t)(unsigned char)self->saved.data[self->at++] << (8 * i);
    }
    return number;
}

static bool read_word(reader_t *self, size_t *out)
{
    if (!has_more(self, WORD_SIZE)) {
        return false;
    }
    *out = take(self, WORD_SIZE);
    return true;
}

static bool read_heading(reader_t *self)
{
    size_t present = self->saved.size < MAGIC_SIZE ? self->saved.size : MAGIC_SIZE, version = 0;
    if (present > 0 && memcmp(self->saved.data, NETWORKS_MAGIC, present) != 0) {
        return problem_set(self->problem, "this is not a file of weights; `muster train` makes one");
    }
    self->at = present;
    if (!has_more(self, MAGIC_SIZE - present) || !read_word(self, &version)) {
        return false;
    }
    self->inputs = version == 1 ? NETWORKS_AIRLESS_INPUTS : NETWORKS_INPUTS;
    return (version >= 1 && version <= NETWORKS_VERSION) ||
           problem_set(self->problem, "the weights have format version %zu, and this Muster reads versions 1 to %d",
                       version, NETWORKS_VERSION);
}

static bool check_shape(const perceptron_shape_t *shape, size_t inputs, size_t outputs, problem_t *problem)
{
    if (!perceptron_check_shape(shape, problem)) {
        return false;
    }
    size_t first = shape->widths[0], last = shape->widths[shape->layer_count];
    return (first == inputs && last == outputs) ||
           problem_set(problem, "it has %zu inputs and %zu outputs, and must have %zu and %zu", first, last, inputs,
                       outputs);
}

static bool read_network(reader_t *self, const char *name, size_t outputs, perceptron_t *out)
{
    perceptron_shape_t shape = {0};
    if (!read_word(self, &shape.layer_count)) {
        return false;
    }
    for (size_t i = 0; i <= shape.layer_count && i <= PERCEPTRON_MAX_LAYERS; i++) {
        if (!read_word(self, &shape.widths[i])) {
            return false;
        }
    }
    if (!check_shape(&shape, self->inputs, outputs, self->problem)) {
        return problem_prefix(self->problem, "the %s network has the wrong shape: ", name);
    }
    if (!has_more(self, perceptron_offset(&shape, shape.layer_count) * WORD_SIZE)) {
        return false;
    }
    *out = perceptron_make(&shape);
    for (size_t i = 0; i < out->parameter_count; i++) {
        out->parameters[i] = (float)(int16_t)take(self, WORD_SIZE) / PARAMETER_UNIT;
    }
    return true;
}

static bool read_ending(reader_t *self)
{
    size_t expected = XXH32(self->saved.data, self->at, 0);
    if (!has_more(self, CHECKSUM_SIZE)) {
        return false;
    }
    if (take(self, CHECKSUM_SIZE) != expected) {
        return problem_set(self->problem, "the weights are damaged: their checksum does not match");
    }
    return self->at == self->saved.size ||
           problem_set(self->problem, "the weights end after %zu bytes, but the file has %zu", self->at,
                       self->saved.size);
}

bool networks_read(networks_t *self, bytes_t saved, problem_t *problem)
{
    *self = (networks_t){0};
    reader_t reader = {saved, .problem = problem};
    bool read = read_heading(&reader) && read_network(&reader, "aiming", NETWORKS_AIMING_OUTPUTS, &self->aiming) &&
                read_network(&reader, "prediction", NETWORKS_PREDICTION_OUTPUTS, &self->prediction) &&
                read_ending(&reader);
    if (!read) {
        networks_release(self);
    }
    return read;
}

static void put(buffer_t *out, size_t number, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        buffer_append(out, &(unsigned char){(unsigned char)(number >> (8 * i))}, 1);
    }
}

static void write_network(const perceptron_t *network, buffer_t *out)
{
    put(out, network->shape.layer_count, WORD_SIZE);
    for (size_t i = 0; i <= network->shape.layer_count; i++) {
        put(out, network->shape.widths[i], WORD_SIZE);
    }
    for (size_t i = 0; i < network->parameter_count; i++) {
        float units = (float)maths_min(maths_max(network->parameters[i] * PARAMETER_UNIT, INT16_MIN), INT16_MAX);
        put(out, (size_t)lroundf(units), WORD_SIZE);
    }
}

void networks_write(const networks_t *self, buffer_t *out)
{
    buffer_assign(out, bytes_of_string(NETWORKS_MAGIC));
    put(out, networks_know_air(self) ? NETWORKS_VERSION : 1, WORD_SIZE);
    write_network(&self->aiming, out);
    write_network(&self->prediction, out);
    put(out, XXH32(out->data, out->size, 0), CHECKSUM_SIZE);
}

void networks_release(networks_t *self)
{
    perceptron_release(&self->aiming);
    perceptron_release(&self->prediction);
}
