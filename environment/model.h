/* A model is a world in Python, which decides on its first agents itself. Its file can stand for a whole scenario. */
#pragma once

#include "environment/scenario.h"

/* The scenario that a model's file stands for. It lacks the world's name. */
value_t model_scenario(arena_t *arena, const char *path);

/* For a world with populate(): makes it, and gives `written` the entries that it asks for. The keys that the user has
 * given such an entry are kept. NULL on failure. */
void *model_populate(arena_t *arena, const world_t *world, value_t *written, problem_t *problem);
