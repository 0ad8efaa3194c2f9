/* Changes to a scenario, as a map from dotted paths to values. */
#pragma once

#include <muster/value.h>

enum { SETTINGS_MAX_PATHS = 256 };

/* A map from paths to values in the order in which it applies: each path before those that lie within it. */
value_t settings_in_order(arena_t *arena, const value_t *settings);

/* Checks a `set`: a map from dotted paths to values. */
bool settings_check(const value_t *settings, problem_t *problem);

bool settings_check_path(const char *path, const value_t *blamed, problem_t *problem);
