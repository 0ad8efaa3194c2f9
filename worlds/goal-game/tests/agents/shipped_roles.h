/* The small game, played by the shipped roles. */
#pragma once

#include "agents/medic/medic.h"
#include "agents/soldier/soldier.h"
#include "agents/spawn/spawn.h"
#include "tests/fixture.h"

static const muster_engine_player_t shipped_roles[] = {
    {"role:soldier", &soldier_role}, {"role:medic", &medic_role}, {"role:spawn", &spawn_role}, {0}};

/* Percepts start at tick 1. Of team red, red-2 reviews the goals first, at tick 2; then red-3 at 5 and red-1 at 10. */
#define fixture_with_roles(...) fixture_with(shipped_roles, __VA_ARGS__)
