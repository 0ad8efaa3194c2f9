#include "agents/spawn/spawn.h"

MUSTER_ROLE(spawn_role);
