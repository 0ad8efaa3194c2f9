/* A player draws each action from the rules that match, weighted by strengths that its emotions change. */
#pragma once

#include <muster/agent.h>

extern const muster_role_t ball_game_player_role;
