/* Soldiers' bodies: where they are, how they walk, and how they tire and die. */
#pragma once

#include "environment/campaign.h"

vec3_t campaign_position(const campaign_t *self, place_t place);

waypoint_t campaign_nearer_end(const campaign_t *self, place_t place);

/* Whether a body at `place`, which must lie on the graph, can follow the route. */
bool campaign_check_route(const campaign_t *self, place_t place, const move_t *move, problem_t *problem);

/* Keeps a copy of a checked move for the coming step, in place of any earlier one. */
void campaign_note_move(campaign_t *self, size_t soldier, const move_t *move);

void campaign_take_move(campaign_t *self, world_call_t *call, size_t soldier, const message_t *message);

/* Walks and tires each soldier that is alive and up. */
void campaign_march(campaign_t *self, random_t *random);

/* The one way to lose health, and so to die. The soldier must be alive. */
void campaign_hurt(campaign_t *self, size_t soldier, double damage);

/* Puts a soldier in full health on a waypoint within the spawn radius of `centre`. */
void campaign_raise(campaign_t *self, size_t soldier, waypoint_t centre, random_t *random);
