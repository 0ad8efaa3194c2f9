/* The soldier: a BDI agent on two levels. The upper one chooses a goal (desires.h) and wins it (auction.h). The lower
 * one follows a path to it (walking.h). */
#pragma once

#include <muster/agent.h>

extern const muster_role_t soldier_role;
