/* What a campaign measures. */
#pragma once

#include "environment/campaign.h"

const campaign_metrics_t *campaign_metrics(const campaign_t *self, arena_t *arena);
