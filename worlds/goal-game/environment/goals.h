/* The life of a roam or carry goal: claimed, pursued, and done or released. */
#pragma once

#include "environment/goal_game.h"

/* Whether the goal, which may be any number, is one that this soldier's team can pursue now. */
bool goal_game_check_claim(const goal_game_t *self, size_t soldier, size_t goal, problem_t *problem);

/* Keeps a copy of a checked claim for the next step, which draws among the claims. */
void goal_game_queue_claim(goal_game_t *self, size_t soldier, goal_game_claim_note_t claim);

void goal_game_handle_claim(goal_game_t *self, world_call_t *call, size_t soldier, const message_t *message);
void goal_game_handle_cancel(goal_game_t *self, world_call_t *call, size_t soldier, const message_t *message);

/* Refuses the soldier's queued claim, if it has one. */
void goal_game_drop_claim(goal_game_t *self, world_call_t *call, size_t soldier, const char *reason);

/* Answers the queued claims in random order. */
void goal_game_settle_claims(goal_game_t *self, world_call_t *call);

/* Opens the soldier's goal, if it has one, and drops its payload at the nearer end of its edge. */
void goal_game_release_goal(goal_game_t *self, size_t soldier);

/* Does whatever the soldier's goal asks at the waypoint where it stands: pick up, deliver, or end a roam. */
void goal_game_pursue_goal(goal_game_t *self, size_t soldier, random_t *random);

/* Moves a roam goal to another waypoint that its team can reach. */
void goal_game_draw_roam_point(goal_game_t *self, size_t goal, random_t *random);

/* A goal of any type, as agents are told of it. */
goal_t goal_game_describe_goal(const goal_game_t *self, size_t goal);
