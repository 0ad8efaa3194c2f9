/* What an agent sees: everything. */
#pragma once

#include "environment/gbots.h"

content_t gbots_sense(const gbots_t *self, world_call_t *call, size_t agent, const type_t *topic);
