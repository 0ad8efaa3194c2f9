/* The worlds of this build; worlds/CMakeLists.txt lists them. */
#pragma once

#include "environment/world.h"

/* NULL ends the list. */
extern const world_t *const registry_worlds[];
