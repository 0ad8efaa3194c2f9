/* The two networks of G-Bots, and the file that holds their weights. networks.md has the format. */
#pragma once

#include "common/neural/perceptron.h"

#include <muster/buffer.h>

#define NETWORKS_MAGIC "muster-weights"

enum {
    NETWORKS_VERSION = 2,
    NETWORKS_INPUTS = 66,
    NETWORKS_AIRLESS_INPUTS = 64, /* of version 1, which lacks the last two */
    NETWORKS_AIMING_OUTPUTS = 96,
    NETWORKS_PREDICTION_OUTPUTS = 32,
    NETWORKS_MAX_BYTES = 2 << 20, /* more than the largest shapes need */
};

typedef struct networks {
    perceptron_t aiming, prediction;
} networks_t;

/* False for those of version 1. */
static inline bool networks_know_air(const networks_t *self)
{
    return self->aiming.shape.widths[0] == NETWORKS_INPUTS;
}

/* The problem gives the cause, and the caller adds the file's name. A failure leaves nothing to release. */
bool networks_read(networks_t *self, bytes_t saved, problem_t *problem);

/* Replaces the content of `out`. Parameters are rounded to multiples of 1/4096 between -8 and 8. */
void networks_write(const networks_t *self, buffer_t *out);

/* A zeroed networks_t may be released too. */
void networks_release(networks_t *self);
