/* Builds the world at tick 0 from the scenario. */
#pragma once

#include "environment/gbots.h"

/* NULL, with the file and line at fault, for settings that make no sense. */
gbots_t *gbots_create(const world_setup_t *setup, random_t *random, problem_t *problem);

/* Changes nothing unless all is well. */
bool gbots_configure(gbots_t *self, const world_setup_t *setup, problem_t *problem);

void gbots_destroy(gbots_t *self);
