/* Runs a role's code for one turn, in the order that <muster/agent.h> promises. */
#pragma once

#include "agents/inbox.h"

/* False if the role of an embedded runtime has misused the library. */
bool turn_play(muster_turn_t *turn, bool is_first, const inbox_t *inbox, problem_t *problem);
