/* Compares an agent's answers with its recorded turns. Where a function returns false, the problem says what differs. A
 * trace does not hold wake times, so those are checked against the turns that follow. */
#pragma once

#include "broker/trace/turn_reader.h"

typedef struct {
    const plan_t *plan;
    size_t outbox_limit;
    int64_t wake;      /* the wake time that the agent last asked for */
    int64_t due;       /* the tick by which that must have caused a turn, or WAKE_NEVER */
    bool wake_is_used; /* it has already caused a turn without mail */
} comparison_t;

comparison_t comparison_for(const broker_t *broker, size_t agent);

/* Checks that the agent asked for no turn earlier than this one, which may be the end of the trace. */
bool comparison_check_sleep(const comparison_t *self, const recorded_turn_t *turn, problem_t *problem);

/* Checks that the agent is due this turn, through mail or through its wake time. */
bool comparison_check_waking(comparison_t *self, const recorded_turn_t *turn, problem_t *problem);

bool comparison_check_answer(comparison_t *self, arena_t *arena, const recorded_turn_t *turn, const wire_done_t *done,
                             problem_t *problem);
