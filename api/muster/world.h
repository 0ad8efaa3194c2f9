/* All that a world needs. docs/writing-worlds.md is the guide; environment/world.h and broker/stage.h are the
 * reference. */
#pragma once

#include "common/maths.h"
#include "concepts/core.h"
#include "environment/world.h"
#include "ontology/bind.h"
