/* The bots and rocks as the viewer draws them, with their arms, charges and predicted trajectories. */
#pragma once

#include "environment/episode.h"

scene_t episode_scene(const episode_t *self, arena_t *arena);
