/* The medic. It uses only the installed headers and reads no map, so it is a pattern for a role of your own. */
#pragma once

#include <muster/agent.h>

extern const muster_role_t medic_role;
