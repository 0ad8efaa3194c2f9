#include "agents/soldier/soldier.h"

MUSTER_ROLE(soldier_role);
