/* The part of the referee's memory that only serves `muster inspect`. */
#pragma once

#include "common/rulebook.h"
#include "concepts/referee-memory.h"

/* Records every observation, definition and rule, with its present value. */
void referee_memory_update(referee_memory_t *memory, rulebook_t *book, arena_t *arena);
