/* A game as a snapshot holds it, and what must be true of it. */
#pragma once

#include "environment/billiards.h"

content_t billiards_save(const billiards_t *self, arena_t *arena);
bool billiards_load(billiards_t *self, const billiards_state_t *state, problem_t *problem);
bool billiards_audit(const billiards_t *self, problem_t *problem);
