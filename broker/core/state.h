/* The broker's part of a snapshot. */
#pragma once

#include "broker/core/broker.h"
#include "concepts/state.h"

/* Only between ticks. The result borrows from the broker and its world. */
saved_state_t state_save(const broker_t *self, arena_t *arena);

/* Extends a roster of the initial agents with those that came later, and marks those that were removed. */
bool state_load_roster(plan_t *plan, const saved_state_t *saved, problem_t *problem);

/* Then this loads into a new broker, which can only be destroyed if this fails. The world loads its own part. */
bool state_load(broker_t *self, const saved_state_t *saved, problem_t *problem);
