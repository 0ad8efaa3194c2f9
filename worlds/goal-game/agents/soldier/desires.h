/* Which goals a soldier would take. */
#pragma once

#include "concepts/soldier-memory.h"

#include <muster/agent.h>

static inline bool soldier_pursues(goal_type_t type)
{
    return type == GOAL_TYPE_ROAM || type == GOAL_TYPE_CARRY;
}

/* Whether it is alive, and idle or bound to a goal of lower priority. */
bool soldier_is_free_for(const soldier_memory_t *self, int64_t priority);

/* Why it would not take the goal; or else NULL, with the length of its path to the goal's target. */
const char *soldier_objection(const muster_turn_t *turn, const goal_t *goal, double *distance);

/* Of the open goals that it would take, the one of highest priority, and then the nearest. NULL for none. */
const goal_t *soldier_choose_goal(const muster_turn_t *turn, const goals_t *goals);
