/* From the settings to a game, at the start and whenever they change. */
#pragma once

#include "environment/game.h"

#define PLAYER_ROLE "player"
#define REFEREE_ROLE "referee"

game_t *game_new(const world_setup_t *setup, problem_t *problem);
bool game_configure(game_t *self, const world_setup_t *setup, problem_t *problem);
void game_destroy(game_t **self);

/* Why a ball cannot lie where its anchor is, such as "it is off the table"; NULL if it can. */
const char *game_misfit(const shot_t *shot, const table_t *table, size_t ball, arena_t *arena);
