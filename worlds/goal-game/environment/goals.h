/* The life of a roam or carry goal: claimed, pursued, and done or released. */
#pragma once

#include "environment/campaign.h"

/* Whether the goal, which may be any number, is one that this soldier's team can pursue now. */
bool campaign_check_claim(const campaign_t *self, size_t soldier, size_t goal, problem_t *problem);

/* Keeps a copy of a checked claim for the coming draw. */
void campaign_note_claim(campaign_t *self, size_t soldier, campaign_claim_note_t claim);

void campaign_take_claim(campaign_t *self, world_call_t *call, size_t soldier, const message_t *message);
void campaign_take_cancel(campaign_t *self, world_call_t *call, size_t soldier, const message_t *message);

/* Refuses the soldier's noted claim, if it has one. */
void campaign_drop_claim(campaign_t *self, world_call_t *call, size_t soldier, const char *reason);

/* Answers the noted claims, in an order that is drawn. */
void campaign_settle_claims(campaign_t *self, world_call_t *call);

/* Opens the soldier's goal, if it has one, and drops its payload at the nearer end of its edge. */
void campaign_release(campaign_t *self, size_t soldier);

/* Does whatever the soldier's goal asks at the waypoint where it stands: pick up, deliver, or end a roam. */
void campaign_visit(campaign_t *self, size_t soldier, random_t *random);

/* Moves a roam goal to another waypoint that its team can reach. */
void campaign_draw_roam_point(campaign_t *self, size_t goal, random_t *random);

/* A goal of any type, as agents are told of it. */
goal_t campaign_describe_goal(const campaign_t *self, size_t goal);
