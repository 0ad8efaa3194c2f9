/* The spawn: it watches its team's casualties, and revives them in waves. */
#pragma once

#include "agents/runtime/muster.h"

extern const muster_role_t spawn_role;
