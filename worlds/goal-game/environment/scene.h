/* The game as people see it. What it returns lies in `arena`. */
#pragma once

#include "environment/campaign.h"

scene_t campaign_scene(const campaign_t *self, arena_t *arena);
