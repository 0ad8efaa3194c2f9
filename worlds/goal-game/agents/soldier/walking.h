/* The soldier's lower level: it follows a shortest path to the target of the intention. */
#pragma once

#include <muster/agent.h>

/* Sends this tick's move. It plans anew whenever the body is not where the remembered route expects it. */
void soldier_walk(muster_turn_t *turn);
