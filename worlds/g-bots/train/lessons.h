/* One batch of training for each network. Every example is new, so nothing can be learnt by heart. */
#pragma once

#include "common/neural/learner.h"

enum { LESSON_SIZE = 256 };

/* Each draws LESSON_SIZE examples, runs the learner forward, and writes the gradients of its outputs. */
void lesson_in_aiming(learner_t *learner, random_t *random);
void lesson_in_prediction(learner_t *learner, random_t *random);
