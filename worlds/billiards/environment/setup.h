/* From the settings to a game, at the start and whenever they change. */
#pragma once

#include "environment/billiards.h"

#define PLAYER_ROLE "player"
#define REFEREE_ROLE "referee"

billiards_t *billiards_create(const world_setup_t *setup, random_t *random, problem_t *problem);
bool billiards_configure(billiards_t *self, const world_setup_t *setup, problem_t *problem);
void billiards_destroy(billiards_t *self);

/* Why a ball cannot lie where its anchor is, such as "it is off the table"; NULL if it can. */
const char *billiards_placement_error(const shot_t *shot, const table_t *table, size_t ball, arena_t *arena);
