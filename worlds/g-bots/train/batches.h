/* One batch of training for each network. Every example is new, so the network cannot overfit. */
#pragma once

#include "common/neural/learner.h"

enum { BATCH_SIZE = 256 };

/* Each draws BATCH_SIZE examples, runs the learner forward, and writes the gradients of its outputs. */
void aiming_batch(learner_t *learner, random_t *random);
void prediction_batch(learner_t *learner, random_t *random);
