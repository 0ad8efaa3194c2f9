/* The part of a start order that comes from an entry's `sandbox` and `budget`. The supervisor enforces it. */
#pragma once

#include "broker/core/plan.h"
#include "concepts/link.h"

/* `order` already has the process's folder. */
void confinement_describe(const plan_t *plan, size_t entry, arena_t *arena, link_start_t *order);
