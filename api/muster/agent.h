/* All that a role needs. docs/writing-agents.md is the guide; agents/runtime/muster.h and protocols.h are the
 * reference. */
#pragma once

#include "agents/runtime/muster.h"
#include "agents/runtime/protocols.h"
#include "common/maths.h"
#include "ontology/bind.h"
