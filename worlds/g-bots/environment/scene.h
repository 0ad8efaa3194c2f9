/* The bots and rocks as the viewer draws them, with their arms, charges and predicted trajectories. */
#pragma once

#include "environment/gbots.h"

scene_t gbots_scene(const gbots_t *self, arena_t *arena);
