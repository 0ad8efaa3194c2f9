/* The scenario of a run that takes in new agents. */
#pragma once

#include "environment/script.h"

/* The script with the entries of an `add` after its own, marked as added at `tick`. It borrows from neither. The world
 * has yet to admit them. */
const script_t *arrivals_script(arena_t *arena, const script_t *before, const event_t *event, int64_t tick,
                                problem_t *problem);
