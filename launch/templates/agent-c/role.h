#pragma once

#include "concepts/greetings.h"
#include "concepts/mind.h"

#include <muster/agent.h>

extern const muster_role_t role;
