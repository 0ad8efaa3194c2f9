/* Saving, checking and loading the state. */
#pragma once

#include "environment/gbots.h"

content_t gbots_save(const gbots_t *self, arena_t *arena);
bool gbots_load(gbots_t *self, const gbots_state_t *state, problem_t *problem);
bool gbots_audit(const gbots_t *self, problem_t *problem);
