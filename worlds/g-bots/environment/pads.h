/* The keys, mouse and gamepad with which a person steers a human player's bot. */
#pragma once

#include "environment/episode.h"

controls_t episode_pads(const episode_t *self, arena_t *arena);
