/* The functions of a model's table, which pass the broker's calls on to a muster.model.run.Run. */
#pragma once

#include "native.h"

/* The table must be a model_t's. */
extern const world_t world_calls;
