/* Before version 3, a record gave an agent by its place in the opening, and had no keyframe. */
#pragma once

#include "concepts/trace.h"

/* Gives every turn and memory its `name`, which is empty if the trace does not tell, and makes the keyframe. */
void old_record_upgrade(trace_record_t *record, const trace_opening_t *opening, arena_t *arena);
