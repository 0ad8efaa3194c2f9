#include "agents/player/player.h"

MUSTER_ROLE(gbots_player_role);
