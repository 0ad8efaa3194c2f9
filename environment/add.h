/* Adds agents to the scenario of a run that is under way. */
#pragma once

#include "environment/scenario.h"

/* The scenario with the entries of an `add` after its own, marked as added at `tick`. It borrows from neither. The
 * world has yet to admit them. */
const loaded_scenario_t *scenario_with_agents(arena_t *arena, const loaded_scenario_t *before, const event_t *event,
                                              int64_t tick, problem_t *problem);
