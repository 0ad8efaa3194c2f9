#include "agents/player/player.h"

MUSTER_ROLE(player_role);
