/* The spawn: it watches its team's casualties, and revives them in waves. */
#pragma once

#include <muster/agent.h>

extern const muster_role_t spawn_role;
