/* A player: the state machine, one that steers at random, or a person's hands. Its bot is its name. */
#pragma once

#include <muster/agent.h>

extern const muster_role_t gbots_player_role;
