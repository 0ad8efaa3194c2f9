/* A tiny world and its one role, "guest"; parlour.yaml describes both. The role "mute" answers with nothing. */
#pragma once

#include "concepts/parlour.h"
#include "environment/engine.h"
#include "support/literal.h"
#include "support/rehearsal.h"

extern const world_t parlour_world;
extern const muster_role_t guest_role;

#define PARLOUR_HEAD "version: 1\nworld: parlour\n"
#define PARLOUR_TRIO "agents: {ann: {role: guest, team: red}, bob: {role: guest, team: red}, cy: {role: guest}}\n"
#define NOTE_TO(receiver) "{performative: inform, subject: note, receiver: '" receiver "'}"

/* `scenario` follows PARLOUR_HEAD. */
rehearsal_t *parlour_open(const char *scenario);

/* The same, after the first tick and with an empty log. */
rehearsal_t *parlour_settled(const char *scenario);

const guest_memory_t *parlour_guest(rehearsal_t *self, const char *agent);

/* The text of the environment's last reason under that performative, or NULL. */
const char *parlour_reason(const rehearsal_t *self, const char *performative);

/* Answers an awaited agent as a new process of that role would. */
void parlour_answer_in_frames(broker_t *broker, size_t index, const muster_role_t *role);
