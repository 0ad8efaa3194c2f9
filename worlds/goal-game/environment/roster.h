/* Who and what is in the game: its teams, soldiers, spawns and goals, and their numbers. */
#pragma once

#include "environment/goal_game.h"

#define SOLDIER_ROLE "soldier"
#define MEDIC_ROLE "medic"
#define SPAWN_ROLE "spawn"

/* Numbers them all, and gives each a blank state. A team plays if it has a soldier, a spawn or a goal. */
bool goal_game_build_roster(goal_game_t *self, const world_setup_t *setup, problem_t *problem);

/* Adds the agents from `first` on to a running game, all or none. A soldier appears at its team's start.
 */
bool goal_game_add_agents(goal_game_t *self, const cast_t *cast, size_t first, random_t *random, problem_t *problem);

/* Each gives NOBODY when there is none of that name. */
size_t goal_game_find_team(const goal_game_t *self, const char *name);
size_t goal_game_find_goal(const goal_game_t *self, const char *name);
size_t goal_game_find_soldier(const goal_game_t *self, const char *name);

/* The team's spawn goal of that rank, counting round again after its last. NOBODY if it has none. */
size_t goal_game_spawn_goal(const goal_game_t *self, size_t team, size_t rank);
