#include "agents/referee/referee.h"

MUSTER_ROLE(gbots_referee_role);
