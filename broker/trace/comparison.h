/* Compares an agent's answers with its part in a trace. Where a function returns false, the problem says what differs.
 * A trace does not hold wake times, so those are judged by the turns that follow. */
#pragma once

#include "broker/trace/turn_reader.h"

typedef struct {
    const plan_t *plan;
    int64_t wake;  /* the agent's latest wish */
    int64_t due;   /* the tick by which that wish must have brought a turn, or WAKE_NEVER */
    bool is_spent; /* it has been used for a turn without mail */
} comparison_t;

comparison_t comparison_for(const broker_t *broker, size_t agent);

/* Whether the agent's wishes so far let it sleep until this cue, which may be the end. */
bool comparison_check_sleep(const comparison_t *self, const recorded_turn_t *cue, problem_t *problem);

/* Whether they give it this turn. */
bool comparison_check_waking(comparison_t *self, const recorded_turn_t *cue, problem_t *problem);

bool comparison_check_answer(comparison_t *self, arena_t *arena, const recorded_turn_t *cue, const wire_done_t *done,
                             problem_t *problem);
