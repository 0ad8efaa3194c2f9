/* What the viewer draws around the soldiers: the map, and the faces of the `scenery` setting. */
#pragma once

#include "environment/campaign.h"

/* A map with more edges, or a grid with more walls, is drawn more coarsely. */
enum { CAMPAIGN_MAX_DRAWN = 30000 };

bool campaign_read_scenery(campaign_t *self, problem_t *problem);

/* What it returns lies in `arena`. */
scenery_t campaign_scenery(const campaign_t *self, arena_t *arena);
