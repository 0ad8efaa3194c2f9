#include "agents/referee/referee.h"

MUSTER_ROLE(referee_role);
