#include "role.h"

MUSTER_ROLE(role);
