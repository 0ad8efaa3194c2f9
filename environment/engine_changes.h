/* Changes the scenario of an engine, for `muster set` and `muster add`. A change that is refused leaves it as it was.
 */
#pragma once

#include "environment/engine.h"

/* The plan's `set` and `add`. */
bool engine_set_settings(plan_t *plan, const value_t *changes, problem_t *problem);
bool engine_add_agents(plan_t *plan, const event_t *event, int64_t tick, problem_t *problem);

/* Plays a `set` of the scenario's events on an engine that exists only to check them. */
bool engine_try_set(muster_engine_t *trial, const value_t *changes, problem_t *problem);

/* A change shares these three steps with the opening of an engine. */

void engine_adopt_scenario(muster_engine_t *self, const loaded_scenario_t *loaded);

/* Tells the world of the agents from `first` on. */
bool engine_admit(muster_engine_t *self, const loaded_scenario_t *loaded, size_t first, problem_t *problem);

/* Adds the concepts of the scenario's ontology files, from `first` on. */
bool engine_read_ontology_files(muster_engine_t *self, const scenario_t *scenario, size_t first, ontology_t *ontology,
                                problem_t *problem);
