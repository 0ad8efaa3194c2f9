/* From a scenario to an episode at tick 0. */
#pragma once

#include "environment/episode.h"

/* NULL, with the file and line at fault, for settings that make no sense. */
episode_t *episode_new(const world_setup_t *setup, random_t *random, problem_t *problem);

/* Changes nothing unless all is well. */
bool episode_configure(episode_t *self, const world_setup_t *setup, problem_t *problem);

void episode_destroy(episode_t **self);
