/* What agents can subscribe to. */
#pragma once

#include "environment/match.h"

/* No content for an outlook while the agent has no choice to make, which lets its process sleep. */
content_t match_sense(const match_t *self, arena_t *scratch, size_t agent, const type_t *topic);
