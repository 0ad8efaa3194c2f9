/* Chooses a stroke by trying many on its own copy of the table, and scoring each by the rules in force. */
#pragma once

#include "common/rulebook.h"

#include <muster/agent.h>

typedef struct {
    bool moves_ball;
    placement_t placement;
    stroke_t stroke;
} choice_t;

/* The stroke is as it comes out, with the player's error of aim. */
choice_t planner_choose(muster_turn_t *turn, const situation_t *situation);
