/* Takes one turn of a Python agent, in the order that muster.Agent promises. */
#pragma once

#include "runtime.h"

bool play_turn(agent_t *agent, muster_script_turn_t *given);
