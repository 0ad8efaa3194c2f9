#include "agents/walker/walker.h"

MUSTER_ROLE(walker_role);
