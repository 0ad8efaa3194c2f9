/* The referee starts play, awards goals and ends the match. It rules on the standing alone, so it needs no past. */
#pragma once

#include <muster/agent.h>

extern const muster_role_t ball_game_referee_role;
