/* The referee. What it sees and what it does about it are both written in the scenario. */
#pragma once

#include <muster/agent.h>

extern const muster_role_t referee_role;
