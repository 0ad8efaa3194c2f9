#include "agents/referee/referee.h"

MUSTER_ROLE(ball_game_referee_role);
