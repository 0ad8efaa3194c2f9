/* The keys, mouse and gamepad with which a person steers a human player's bot. */
#pragma once

#include "environment/gbots.h"

controls_t gbots_controls(const gbots_t *self, arena_t *arena);
