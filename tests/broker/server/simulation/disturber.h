/* Disturbs a deployment at random, within what docs/recovery.md promises to repair. */
#pragma once

#include "../fake/deployment.h"
#include "tally.h"

typedef struct {
    deployment_t *deployment;
    tally_t *tally;
    uint64_t kinds; /* a bit for each kind of disturbance that this schedule has */
    double rate;    /* for each step */
    int burst_steps;
    int left;
    int strikes_left;
    bool blocks_checkpoints;
} disturber_t;

disturber_t disturber_new(deployment_t *deployment, tally_t *tally);

/* Call it before each step of the deployment. */
void disturber_step(disturber_t *self);

/* Adds to the tally what only the deployment has seen. */
void disturber_finish(const disturber_t *self);
