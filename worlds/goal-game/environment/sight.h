/* Who sees whom. A map has no walls, only missing edges, so two bodies see each other when the way between them is
 * nearly straight. */
#pragma once

#include "environment/campaign.h"

/* Whether two soldiers are at most `range` apart, with nothing in between. The order of the two does not matter. */
bool campaign_in_sight(const campaign_t *self, size_t one, size_t other, double range);
