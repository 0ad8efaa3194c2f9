/* Trains both networks, on one thread. The same seed and size give the same weights. */
#pragma once

#include "common/gravity/networks.h"

typedef struct {
    int64_t seed;
    int64_t examples;                /* for aiming; prediction, being easier, gets an eighth as many */
    void (*report)(double progress); /* called with a share from 0 to 1, at each new percent; may be NULL */
} training_t;

/* The caller releases the networks. */
networks_t training_run(const training_t *self);
