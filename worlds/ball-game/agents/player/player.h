/* A player draws each action from the rules that match, by strengths that its emotions sway. */
#pragma once

#include <muster/agent.h>

extern const muster_role_t ball_game_player_role;
