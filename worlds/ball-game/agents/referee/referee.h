/* The referee starts play, awards goals and ends the match. It decides from the latest `standing` percept alone. */
#pragma once

#include <muster/agent.h>

extern const muster_role_t ball_game_referee_role;
