/* For the tests of a role. agents/runtime/testing.h is the reference. */
#pragma once

#include "agents/runtime/testing.h"
#include "muster/agent.h"
