/* A player: a planner, one that plays at random or from a script, or a person's hands. Its ball is its name. */
#pragma once

#include <muster/agent.h>

extern const muster_role_t player_role;
