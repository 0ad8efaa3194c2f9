#include "agents/medic/medic.h"

MUSTER_ROLE(medic_role);
