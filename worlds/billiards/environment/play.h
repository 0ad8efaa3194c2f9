/* What the players ask for, and how the balls then roll. */
#pragma once

#include "environment/billiards.h"

situation_t billiards_situation(const billiards_t *self, arena_t *arena);
void billiards_announce(const billiards_t *self, world_call_t *call, const char *receiver);

void billiards_handle_stroke(billiards_t *self, world_call_t *call, size_t sender, const message_t *message);
void billiards_handle_placement(billiards_t *self, world_call_t *call, size_t sender, const message_t *message);

/* Rolls the balls through one tick. */
void billiards_step(billiards_t *self, world_call_t *call);
