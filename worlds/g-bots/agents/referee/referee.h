/* The referee counts hits, ejects a bot that has taken too many, and ends the game. */
#pragma once

#include <muster/agent.h>

extern const muster_role_t gbots_referee_role;
