/* What sheep and wolves both do. */
#pragma once

#include "concepts/wolves-and-sheep.h"

#include <muster/agent.h>

/* Answers a percept with a move along one of its ways, at random. */
void wander(muster_turn_t *turn, const muster_message_t *percept);
