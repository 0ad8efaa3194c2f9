/* Catches a path of a study that misspells a setting. Where settings have no declared type, as an agent's own, such a
 * path would make a new one that nothing reads. */
#pragma once

#include "experiments/study/design.h"

/* `scenario` is as its file has it, and `ontology` is the run's, as describe_ontology() gives it. */
bool misspelling_check(arena_t *arena, const design_t *design, const point_t *point, value_t scenario,
                       const value_t *ontology, problem_t *problem);
