/* Soldiers' bodies: where they are, how they walk, and how they tire and die. */
#pragma once

#include "environment/goal_game.h"

vec3_t goal_game_position(const goal_game_t *self, place_t place);

waypoint_t goal_game_nearer_end(const goal_game_t *self, place_t place);

/* Whether a body at `place`, which must lie on the graph, can follow the route. */
bool goal_game_check_route(const goal_game_t *self, place_t place, const move_t *move, problem_t *problem);

/* Keeps a copy of a checked move for the coming step, in place of any earlier one. */
void goal_game_queue_move(goal_game_t *self, size_t soldier, const move_t *move);

void goal_game_handle_move(goal_game_t *self, world_call_t *call, size_t soldier, const message_t *message);

/* Walks and tires each soldier that is alive and up. */
void goal_game_move_soldiers(goal_game_t *self, random_t *random);

/* The one way to lose health, and so to die. The soldier must be alive. */
void goal_game_hurt(goal_game_t *self, size_t soldier, double damage);

/* Puts a soldier in full health on a waypoint within the spawn radius of `centre`. */
void goal_game_place_soldier(goal_game_t *self, size_t soldier, waypoint_t centre, random_t *random);
