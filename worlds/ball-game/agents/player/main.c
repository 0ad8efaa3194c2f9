#include "agents/player/player.h"

MUSTER_ROLE(ball_game_player_role);
