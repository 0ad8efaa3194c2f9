/* Saving, checking and loading an episode. */
#pragma once

#include "environment/episode.h"

const episode_state_t *episode_save(const episode_t *self, arena_t *arena);
bool episode_load(episode_t *self, const episode_state_t *state, problem_t *problem);
bool episode_audit(const episode_t *self, problem_t *problem);
