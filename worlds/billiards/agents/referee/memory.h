/* The part of the referee's memory that is there for people to read. */
#pragma once

#include "common/rulebook.h"
#include "concepts/referee-memory.h"

/* Writes down every observation, definition and rule, with its present value. */
void referee_memory_update(referee_memory_t *memory, rulebook_t *book, arena_t *arena);
