/* The match as the viewer draws it. */
#pragma once

#include "environment/ball_game.h"

scene_t ball_game_scene(const ball_game_t *self, arena_t *scratch);
scenery_t ball_game_scenery(const ball_game_t *self, arena_t *scratch);
