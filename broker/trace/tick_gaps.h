/* Finds what differs first in two records of one tick. */
#pragma once

#include "broker/trace/parting.h"

typedef struct {
    arena_t *arena;
    const side_t *sides;
    const trace_record_t *records[2];

    /* Set for the first tick that two traces share. One may begin after commands that the other has recorded, so those
     * count only by what they have left behind, and nothing counts that came before `first_round`. */
    bool is_first;
    int64_t first_round;
} tick_pair_t;

typedef struct {
    parting_t parting; /* its kind is NULL if there is none */
    int64_t round;
} tick_gap_t;

tick_gap_t tick_gap_in_commands(const tick_pair_t *self);

/* In the messages and the memories. False if one is corrupt. */
bool tick_gap_in_play(const tick_pair_t *self, tick_gap_t *out, problem_t *problem);
